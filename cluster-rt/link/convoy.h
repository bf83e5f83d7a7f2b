/* Carries parcels between executors, over MPI. Private to link/. */
#ifndef ACCCLUSTER_LINK_CONVOY_H
#define ACCCLUSTER_LINK_CONVOY_H

#include "device/executor.h"

parcel_exchange exchange_parcels;

#endif
