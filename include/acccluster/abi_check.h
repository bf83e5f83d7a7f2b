/* Every object that calls the runtime refers to one more symbol, whose name says what to do. A
 * linker or a loader that finds no runtime, or one with another ABI, prints that name. */
#ifndef ACCCLUSTER_ABI_CHECK_H
#define ACCCLUSTER_ABI_CHECK_H

/* With the version of ACC_ABI_PREFIX. The build takes the runtimes' SONAMEs from it. */
#define ACC_ABI_VERSION 1

/* The version follows. */
#define ACC_ABI_CHECK_PREFIX "acccluster_object_needs_runtime_with_ABI_version_"

#define ACC_ABI_QUOTED(version) #version
#define ACC_ABI_CHECK_FOR(version) ACC_ABI_CHECK_PREFIX ACC_ABI_QUOTED(version)
#define ACC_ABI_CHECK ACC_ABI_CHECK_FOR(ACC_ABI_VERSION)

#endif
