/* How an object file carries device code to the link, when a kernel calls a routine that another
 * file defines. The section holds records, each aligned to 8 bytes: a 16-byte tag, a 64-bit size,
 * and that many bytes of LLVM bitcode. The tag's last character is the format's version. */
#ifndef ACCCLUSTER_DEVICE_CODE_H
#define ACCCLUSTER_DEVICE_CODE_H

#define ACC_DEVICE_CODE_SECTION "acccluster_ir"
#define ACC_TAG_ROUTINES "acc routines   1"
/* It has kernels to finish, and perhaps routines too. */
#define ACC_TAG_LAUNCHES "acc launches   1"
enum { ACC_TAG_BYTES = 16 };

/* Each unfinished launch is a function with this prefix. Its weak definition is an error. */
#define ACC_LAUNCH_PREFIX "acccluster.launch."

#endif
