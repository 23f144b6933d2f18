#pragma once

namespace clprog::sas::detail {

#include "../../kernels/engine/layout.h"

}  // namespace clprog::sas::detail
