/* The routines of openacc.h that choose and describe devices. */
#include "api/process.h"
#include "data/devices.h"

#include <openacc.h>
#include <unistd.h>

static const acc_device_t public_types[] = {
    [DEVICE_DEFAULT] = acc_device_default, [DEVICE_NOT_HOST] = acc_device_not_host,
    [DEVICE_GPU] = acc_device_gpu,         [DEVICE_NVIDIA] = acc_device_nvidia,
    [DEVICE_RADEON] = acc_device_radeon,   [DEVICE_CPU] = acc_device_cpu,
    [DEVICE_HOST] = acc_device_host};

/* Returns false for acc_device_none and for what is no type at all. */
static bool own_type(const struct runtime *runtime, acc_device_t given, enum device_type *type) {
  if (given == acc_device_current)
    given = runtime->on_host ? acc_device_host : acc_device_not_host;
  if (given == acc_device_opencl)
    given = acc_device_not_host;
  for (*type = DEVICE_DEFAULT; *type <= DEVICE_HOST; ++*type)
    if (public_types[*type] == given)
      return true;
  return false;
}

enum match { NO_DEVICE, THE_HOST, THE_RANKS };

static enum match match_of(struct runtime *runtime, int number, acc_device_t given) {
  enum device_type type = DEVICE_DEFAULT;
  if ((number > 0 && !runtime->membership.is_member) || !own_type(runtime, given, &type))
    return NO_DEVICE;
  if (type == DEVICE_HOST || (type == DEVICE_DEFAULT && runtime->starts_on_host))
    return THE_HOST;
  return *devices_describe(runtime)->name ? THE_RANKS : NO_DEVICE;
}

/* The current device of a type, among all of that type. */
struct position {
  int number, count;
};

static struct position position_of(const struct acc_site *site, acc_device_t given) {
  struct runtime *runtime = process_enter(site);
  enum match match = match_of(runtime, 0, given);
  struct position position = {match == NO_DEVICE ? -1 : 0, match != NO_DEVICE};
  if (match == THE_RANKS && runtime->membership.is_member) {
    const struct device_report *device = devices_describe(runtime);
    position = (struct position){(int)device->number, (int)device->count};
  }
  process_leave();
  return position;
}

int acc_get_num_devices(acc_device_t dev_type) { return position_of(HERE, dev_type).count; }
int acc_get_device_num(acc_device_t dev_type) { return position_of(HERE, dev_type).number; }

acc_device_t acc_get_device_type(void) {
  struct runtime *runtime = process_enter(HERE);
  acc_device_t type = acc_device_host;
  if (!runtime->on_host) {
    const struct device_report *device = devices_describe(runtime);
    type = *device->name ? public_types[device->type] : acc_device_none;
  }
  process_leave();
  return type;
}

/* acc_device_none stands for every type, which leaves the current one as it is. */
static void control(const struct acc_site *site, enum acc_control what, int number,
                    acc_device_t given) {
  struct runtime *runtime = process_enter(site);
  enum device_type type = DEVICE_DEFAULT;
  if (given != acc_device_none && !own_type(runtime, given, &type)) {
    report_error(site, "%d is not a device type; pass one of openacc.h's acc_device_ values",
                 (int)given);
    runtime_abort(runtime);
  }
  devices_control(runtime, site, what, given == acc_device_none ? NULL : &type, number);
  process_leave();
}

void acc_set_device_type(acc_device_t dev_type) { control(HERE, ACC_SET, -1, dev_type); }
void acc_set_device_num(int dev_num, acc_device_t dev_type) {
  control(HERE, ACC_SET, dev_num, dev_type);
}
void acc_init(acc_device_t dev_type) { control(HERE, ACC_INIT, -1, dev_type); }
void acc_init_device(int dev_num, acc_device_t dev_type) {
  control(HERE, ACC_INIT, dev_num, dev_type);
}
void acc_shutdown(acc_device_t dev_type) { control(HERE, ACC_SHUTDOWN, 0, dev_type); }
void acc_shutdown_device(int dev_num, acc_device_t dev_type) {
  control(HERE, ACC_SHUTDOWN, dev_num, dev_type);
}

/* In a kernel, the compiler answers instead. */
int acc_on_device(acc_device_t dev_type) { return dev_type == acc_device_host; }

static int64_t host_property(acc_device_property_t property) {
  if (property == acc_property_memory || property == acc_property_free_memory)
    return sysconf(_SC_PAGESIZE) *
           sysconf(property == acc_property_memory ? _SC_PHYS_PAGES : _SC_AVPHYS_PAGES);
  return property == acc_property_shared_memory_support;
}

size_t acc_get_property(int dev_num, acc_device_t dev_type, acc_device_property_t property) {
  struct runtime *runtime = process_enter(HERE);
  enum match match = match_of(runtime, dev_num, dev_type);
  int64_t value = match == THE_HOST ? host_property(property) : 0;
  if (match == THE_RANKS && property == acc_property_memory)
    value = devices_bytes(runtime, HERE);
  if (match == THE_RANKS && property == acc_property_free_memory)
    value = devices_free_bytes(runtime, HERE);
  process_leave();
  return value;
}

const char *acc_get_property_string(int dev_num, acc_device_t dev_type,
                                    acc_device_property_t property) {
  static const struct device_report host = {
      .name = "host", .vendor = "acccluster", .driver = "none"};
  struct runtime *runtime = process_enter(HERE);
  enum match match = match_of(runtime, dev_num, dev_type);
  const struct device_report *device = match == THE_RANKS ? devices_describe(runtime) : &host;
  process_leave();
  if (match == NO_DEVICE)
    return NULL;
  return property == acc_property_name     ? device->name
         : property == acc_property_vendor ? device->vendor
         : property == acc_property_driver ? device->driver
                                           : NULL;
}
