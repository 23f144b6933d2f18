// The hidden state behind the public handles. Nothing in clprog::detail is part of the API.
#pragma once

namespace clprog::backend {
class Device;
}

namespace clprog::detail {
class CallState;
class ContextState;
class DeviceMemory;
class KernelState;
struct Internals;
struct ProgramState;
}  // namespace clprog::detail
