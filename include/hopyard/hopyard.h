// The whole public interface.
#pragma once

#include <hopyard/compact.h>
#include <hopyard/database.h>
#include <hopyard/device.h>
#include <hopyard/error.h>
#include <hopyard/output.h>
#include <hopyard/runtime.h>
#include <hopyard/service.h>
#include <hopyard/snapshot.h>
#include <hopyard/transaction.h>
