// All of clprog but the native handles.
#pragma once

#include <clprog/argument.hpp>
#include <clprog/context.hpp>
#include <clprog/data_type.hpp>
#include <clprog/descriptor.hpp>
#include <clprog/device.hpp>
#include <clprog/device_array.hpp>
#include <clprog/error.hpp>
#include <clprog/grid.hpp>
#include <clprog/kernel.hpp>
#include <clprog/kernel_info.hpp>
#include <clprog/pending_call.hpp>
#include <clprog/pinned_array.hpp>
#include <clprog/precision.hpp>
#include <clprog/program.hpp>
#include <clprog/random.hpp>
#include <clprog/slices.hpp>
#include <clprog/source.hpp>
