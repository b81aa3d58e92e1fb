/* Turns the profile of an interpreter into that of the script that it ran. */
#ifndef IRGRIND_PROFILE_SCRIPT_FRAMES_H
#define IRGRIND_PROFILE_SCRIPT_FRAMES_H

#include "profile/profile.h"

/* Takes the runtime's native frames out of each stack that has a script function, and charges them
 * to the nearest one above. The frames of extension modules stay, and so do all other stacks.
 * Functions, calls and lines are then made anew from the stacks, with one line for each function.
 *
 * It needs KEEP_STACKS. Returns false, and changes nothing, if no stack has a script function. */
bool profile_keep_script_frames(Profile *profile);

#endif
