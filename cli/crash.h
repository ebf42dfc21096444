// On a device that shares the command's memory, a kernel's stray access kills the command.
#pragma once

// From now on, such a death is an error with advice. Call it just before a launch: drivers set handlers too.
void explain_crashes(void);
