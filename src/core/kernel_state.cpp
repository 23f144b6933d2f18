#include "core/kernel_state.hpp"

#include <clprog/error.hpp>

#include "core/declaration.hpp"
#include "core/internals.hpp"
#include "core/launch_shape.hpp"
#include "core/stopwatch.hpp"
#include "core/text.hpp"

namespace clprog::detail {

using backend::Wait;

// Slots do not know their kernel, and a call that succeeds builds no message.
template <class Action>
decltype(auto) KernelState::naming_parameter(std::size_t index, Action action) const {
    try {
        return action();
    } catch (const ArgumentError& error) {
        throw ArgumentError(about_parameter(info_, index) + error.what());
    } catch (const DeviceError& error) {
        throw DeviceError(about_parameter(info_, index) + error.what());
    }
}

KernelState::KernelState(std::shared_ptr<ContextState> context, std::shared_ptr<CompiledProgram> program,
                         const KernelInfo& info, std::span<const Descriptor> descriptors, Reporter reporter)
    : context_(std::move(context)),
      program_(std::move(program)),
      info_(info),
      descriptors_(descriptors.begin(), descriptors.end()),
      reporter_(reporter),
      kernel_(own(program_->module().create_kernel(info.name))) {
    slots_.reserve(descriptors_.size());
    for (std::size_t i = 0; i < descriptors_.size(); ++i) {
        naming_parameter(i, [&] { slots_.emplace_back(context_, info_.parameters[i], descriptors_[i]); });
    }
}

std::unique_lock<std::mutex> KernelState::take_turn() {
    require_driver();  // first: a forked child may have inherited the mutex locked
    return std::unique_lock(mutex_);
}

Slot& KernelState::slot(std::size_t index) {
    if (index < slots_.size()) return slots_[index];
    throw ArgumentError("kernel " + to_string(info_) + " has no parameter at index " + std::to_string(index));
}

KernelState::Plan KernelState::check(const Grid& grid, std::span<const Argument> arguments) const {
    if (arguments.size() != slots_.size()) {
        throw ArgumentError("kernel " + to_string(info_) + " takes " + counted(slots_.size(), "argument") +
                            ", but got " + std::to_string(arguments.size()));
    }
    const DeviceProperties& device = context_->properties();
    Plan plan{arguments, launch_shape(grid, info_, device)};
    std::size_t local_bytes = info_.local_memory;
    for (std::size_t i = 0; i < slots_.size(); ++i) {
        local_bytes += naming_parameter(i, [&] { return slots_[i].check(arguments[i], Slot::Use::Launch); });
        if (slots_[i].output(arguments[i]) != nullptr) ++plan.outputs;
    }
    // Some drivers abort the process instead.
    if (local_bytes > device.local_memory) {
        throw DeviceError("kernel " + in_quotes(info_.name) + " needs " + counted(local_bytes, "byte") +
                          " of local memory, but " + device.name + " has " + std::to_string(device.local_memory));
    }
    return plan;
}

void KernelState::send(const Plan& plan, Transfers& transfers) {
    report_ = {};
    for (std::size_t i = 0; i < slots_.size(); ++i) {
        const std::size_t serial = slots_[i].own_serial();
        naming_parameter(i, [&] { slots_[i].assign(plan.arguments[i], Slot::Use::Launch, transfers); });
        if (slots_[i].own_serial() != serial) ++report_.allocations;
    }
    report_.uploaded_bytes = transfers.uploaded_bytes();
}

void KernelState::launch(const Plan& plan) {
    if (!plan.launch) return;
    for (std::size_t i = 0; i < slots_.size(); ++i) naming_parameter(i, [&] { slots_[i].bind(*kernel_, i); });
    try {
        if (reporter_.timed) {
            report_.kernel_seconds = context_->queue().timed_launch(*kernel_, *plan.launch);
        } else {
            context_->queue().launch(*kernel_, *plan.launch);
        }
    } catch (const DeviceError& error) {
        throw DeviceError("kernel " + in_quotes(info_.name) + ": " + error.what());
    }
    ++context_->counters().launches;
}

void KernelState::fetch(const Plan& plan, Transfers& transfers, Wait wait) {
    for (std::size_t i = 0, left = plan.outputs; left > 0; ++i) {
        const HostArray* output = slots_[i].output(plan.arguments[i]);
        if (output == nullptr) continue;
        transfers.download(slots_[i].memory(), 0, *output, --left == 0 ? wait : Wait::No);
        report_.downloaded_bytes += output->bytes();
    }
    if (wait == Wait::Yes) transfers.deliver();
}

void KernelState::run_timed(const Plan& plan) {
    Transfers transfers(*context_, Completion::BeforeReturn);
    context_->queue().finish();
    const Stopwatch upload;
    send(plan, transfers);
    context_->queue().finish();
    report_.upload_seconds = upload.seconds();
    launch(plan);
    const Stopwatch download;
    fetch(plan, transfers, Wait::Yes);
    report_.download_seconds = download.seconds();
}

void KernelState::call(const Grid& grid, std::span<const Argument> arguments) {
    const auto turn = take_turn();
    const Plan plan = check(grid, arguments);
    if (reporter_.timed) {
        run_timed(plan);
        reporter_.called(info_, grid, report_);
        return;
    }
    Transfers transfers(*context_, plan.outputs > 0 ? Completion::BeforeReturn : Completion::Never);
    send(plan, transfers);
    launch(plan);
    fetch(plan, transfers, Wait::Yes);
}

std::unique_ptr<CallState> KernelState::call_async(const Grid& grid, std::span<const Argument> arguments) {
    if (reporter_.timed) {
        call(grid, arguments);
        return nullptr;
    }
    const auto turn = take_turn();
    const Plan plan = check(grid, arguments);
    auto pending = std::make_unique<CallState>(context_, arguments);
    send(plan, pending->transfers());
    launch(plan);
    fetch(plan, pending->transfers(), Wait::No);
    pending->start();
    return pending;
}

void KernelState::upload(std::size_t index, const Argument& argument) {
    const auto turn = take_turn();
    Slot& target = slot(index);
    naming_parameter(index, [&] {
        target.check(argument, Slot::Use::Upload);
        Transfers transfers(*context_, Completion::Never);
        target.assign(argument, Slot::Use::Upload, transfers);
    });
}

void KernelState::download(std::size_t index, const Argument& argument) {
    const auto turn = take_turn();
    const Slot& source = slot(index);
    naming_parameter(index, [&] {
        const HostArray& target = source.download_target(argument);
        Transfers transfers(*context_, Completion::BeforeReturn);
        transfers.download(source.memory(), 0, target, Wait::Yes);
        transfers.deliver();
    });
}

std::size_t KernelState::size(std::size_t index) {
    const auto turn = take_turn();
    return slot(index).size();
}

CallReport KernelState::last_call() {
    const auto turn = take_turn();
    return report_;
}

}  // namespace clprog::detail
