// The public handles of a kernel and of a call under way.
#include <clprog/error.hpp>
#include <clprog/kernel.hpp>

#include "core/internals.hpp"
#include "core/kernel_state.hpp"
#include "core/text.hpp"

namespace clprog {

using namespace detail;

namespace {

KernelState& declared(const std::shared_ptr<KernelState>& state) {
    if (!state) throw DeclarationError("this Kernel is empty: assign it the result of Program::declare");
    return *state;
}

void wait_quietly(PendingCall& call) noexcept {
    try {
        call.wait();
    } catch (...) {  // NOLINT(bugprone-empty-catch): whoever drops the handle has given up the result
    }
}

}  // namespace

void Kernel::call(const Grid& grid, std::span<const Argument> arguments) const {
    declared(state_).call(grid, arguments);
}

PendingCall Kernel::call_async(const Grid& grid, std::span<const Argument> arguments) const {
    return Internals::wrap<PendingCall>(declared(state_).call_async(grid, arguments));
}

void Kernel::upload(std::size_t index, const Argument& value) const { declared(state_).upload(index, value); }

void Kernel::download(std::size_t index, const Argument& array) const { declared(state_).download(index, array); }

std::size_t Kernel::size(std::size_t index) const { return declared(state_).size(index); }

const KernelInfo& Kernel::info() const { return declared(state_).info(); }

std::span<const Descriptor> Kernel::descriptors() const { return declared(state_).descriptors(); }

CallReport Kernel::last_call() const { return declared(state_).last_call(); }

std::size_t Kernel::index_of(std::string_view name) const {
    const auto& parameters = info().parameters;
    for (std::size_t i = 0; i < parameters.size(); ++i) {
        if (parameters[i].name == name) return i;
    }
    throw ArgumentError("kernel " + to_string(info()) + " has no parameter " + in_quotes(name));
}

PendingCall::PendingCall() = default;

PendingCall::PendingCall(std::unique_ptr<CallState> state) : state_(std::move(state)) {}

PendingCall::PendingCall(PendingCall&& other) noexcept = default;

PendingCall& PendingCall::operator=(PendingCall&& other) noexcept {
    wait_quietly(*this);
    state_ = std::move(other.state_);
    return *this;
}

PendingCall::~PendingCall() { wait_quietly(*this); }

bool PendingCall::ready() const {
    if (!state_) return true;
    require_driver();
    return state_->ready();
}

void PendingCall::wait() {
    const auto call = std::move(state_);
    if (!call) return;
    require_driver();
    call->wait();
}

}  // namespace clprog
