#include "launch/kernel_state.hpp"

#include <algorithm>
#include <clprog/error.hpp>
#include <type_traits>

#include "core/conversion.hpp"
#include "core/internals.hpp"
#include "core/parameter_names.hpp"
#include "core/stopwatch.hpp"
#include "core/text.hpp"
#include "launch/checked_launch.hpp"
#include "launch/launch_shape.hpp"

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

KernelState::KernelState(std::shared_ptr<ContextState> context, std::shared_ptr<CachedProgram> program,
                         const KernelInfo& info, std::span<const ParameterType> types,
                         std::span<const Descriptor> descriptors, Reporter reporter, bool is_checked)
    : context_(std::move(context)),
      program_(std::move(program)),
      info_(info),
      descriptors_(descriptors.begin(), descriptors.end()),
      reporter_(reporter),
      is_checked_(is_checked),
      kernel_(own(program_->module().create_kernel(info.name))),
      slots_(make_slots(types)),
      bindings_(info, array_slots(), is_checked) {}

std::vector<KernelState::Slot> KernelState::make_slots(std::span<const ParameterType> types) const {
    const auto make = [](const DeclaredParameter& parameter) -> Slot {
        switch (parameter.descriptor.kind()) {
            case Descriptor::Kind::Array:
                return ArraySlot(parameter);
            case Descriptor::Kind::LocalMemory:
                return LocalMemorySlot(parameter);
            case Descriptor::Kind::Image:
                return ImageSlot(parameter);
            case Descriptor::Kind::Sampler:
                return SamplerSlot(parameter);
            case Descriptor::Kind::Scalar:
                break;
        }
        return ScalarSlot(parameter);
    };
    std::vector<Slot> slots;
    slots.reserve(types.size());
    for (std::size_t i = 0; i < types.size(); ++i) {
        naming_parameter(i,
                         [&] { slots.push_back(make({context_, info_.parameters[i], descriptors_[i], types[i], i})); });
    }
    return slots;
}

std::vector<ArraySlot*> KernelState::array_slots() {
    std::vector<ArraySlot*> arrays;
    for (Slot& any : slots_) {
        if (auto* array = std::get_if<ArraySlot>(&any)) arrays.push_back(array);
    }
    return arrays;
}

std::unique_lock<std::mutex> KernelState::take_turn() {
    require_driver();  // first: a forked child may have inherited the mutex locked
    return std::unique_lock(mutex_);
}

KernelState::Slot& KernelState::slot(std::size_t index) {
    if (index < slots_.size()) return slots_[index];
    throw ArgumentError("kernel " + to_string(info_) + " has no parameter at index " + std::to_string(index));
}

void KernelState::check_argument(std::size_t index, const Argument& argument, Purpose purpose) const {
    const auto check_slot = [&](const auto& target) {
        if (Internals::as<Keep>(argument) != nullptr && !target.is_given()) {
            throw ArgumentError("there is nothing to keep: it was never given, and has no initializer");
        }
        target.check(argument, purpose);
    };
    naming_parameter(index, [&] { std::visit(check_slot, slots_[index]); });
}

void KernelState::check_sizes(const Grid& grid, const Plan& plan) const {
    const SizeRule::Lookup value_of = [&](std::size_t index) {
        const auto& scalar = std::get<ScalarSlot>(slots_[index]);
        return naming_parameter(index, [&] { return as_count(scalar.value_for(plan.arguments[index])); });
    };
    for (const SizeRule& rule : rules_) {
        const Argument& argument = plan.arguments[rule.index()];
        const auto* array = std::get_if<ArraySlot>(&slots_[rule.index()]);
        const std::size_t elements = array != nullptr
                                         ? array->region_for(argument).bytes / array->parameter().element_size()
                                         : std::get<LocalMemorySlot>(slots_[rule.index()]).elements_for(argument);
        rule.check(elements, grid, *plan.launch, value_of);
    }
}

KernelState::Plan KernelState::check(const Grid& grid, std::span<const Argument> arguments) {
    if (arguments.size() != slots_.size()) {
        throw ArgumentError("kernel " + to_string(info_) + " takes " + counted(slots_.size(), "argument") +
                            ", but got " + std::to_string(arguments.size()));
    }
    const DeviceProperties& device = context_->properties();
    Plan plan{arguments, launch_shape(grid, info_, device)};
    std::size_t local_bytes = info_.local_memory;
    for (std::size_t i = 0; i < slots_.size(); ++i) {
        check_argument(i, arguments[i], Purpose::Launch);
        if (const auto* local = std::get_if<LocalMemorySlot>(&slots_[i])) local_bytes += local->bytes_for(arguments[i]);
    }
    // Some drivers abort the process instead.
    if (local_bytes > device.local_memory) {
        throw DeviceError("kernel " + in_quotes(info_.name) + " needs " + counted(local_bytes, "byte") +
                          " of local memory, but " + device.name + " has " + std::to_string(device.local_memory));
    }
    if (plan.launch && is_checked_) require_work_group(info_, *plan.launch);
    if (plan.launch && !rules_.empty()) check_sizes(grid, plan);
    bindings_.plan(arguments);
    for (const Binding& binding : bindings_.all()) plan.outputs += binding.output != nullptr ? 1 : 0;
    return plan;
}

void KernelState::assign(std::size_t index, const Argument& argument, bool uploads, Transfers& transfers) {
    if (Internals::as<Keep>(argument) != nullptr) return;
    const auto assign_slot = [&]<class Target>(Target& target) {
        if constexpr (std::is_same_v<Target, ArraySlot>) {
            target.assign(argument, uploads, transfers);
        } else {
            target.assign(argument);
        }
    };
    naming_parameter(index, [&] { std::visit(assign_slot, slots_[index]); });
}

void KernelState::send(const Plan& plan, Transfers& transfers) {
    report_ = {};
    for (std::size_t i = 0; i < slots_.size(); ++i) {
        if (!std::holds_alternative<ArraySlot>(slots_[i])) assign(i, plan.arguments[i], false, transfers);
    }
    for (const Binding& binding : bindings_.all()) {
        const std::size_t serial = binding.held.memory->serial();
        assign(binding.index(), plan.arguments[binding.index()], binding.is_read, transfers);
        if (binding.held.memory->serial() != serial) ++report_.allocations;
    }
    report_.uploaded_bytes = transfers.uploaded_bytes();
}

void KernelState::launch(const Plan& plan, StreamState& stream) {
    bindings_.zero_outputs(stream);
    if (!plan.launch) return;
    if (is_checked_) {
        launch_checked(info_, *plan.launch, bindings_, stream, [&] { enqueue(*plan.launch, stream); });
    } else {
        report_.allocations += bindings_.copy_in(stream);
        enqueue(*plan.launch, stream);
        bindings_.copy_out(stream);
    }
    ++context_->counters().launches;
}

void KernelState::enqueue(const backend::Launch& shape, StreamState& stream) {
    const auto bind_slot = [&]<class Target>(Target& target) {
        if constexpr (!std::is_same_v<Target, ArraySlot>) target.bind(*kernel_);
        if constexpr (std::is_same_v<Target, ImageSlot>) uses_.push_back(target.use());
    };
    uses_.clear();
    for (std::size_t i = 0; i < slots_.size(); ++i) naming_parameter(i, [&] { std::visit(bind_slot, slots_[i]); });
    try {
        bindings_.bind(*kernel_, uses_);
        stream.submit(uses_, [&] {
            if (reporter_.timed) {
                report_.kernel_seconds = stream.queue().timed_launch(*kernel_, shape);
            } else {
                stream.queue().launch(*kernel_, shape);
            }
        });
    } catch (const DeviceError& error) {
        throw DeviceError("kernel " + in_quotes(info_.name) + ": " + error.what());
    }
}

void KernelState::fetch(const Plan& plan, Transfers& transfers, Wait wait) {
    std::size_t left = plan.outputs;
    for (const Binding& binding : bindings_.all()) {
        if (binding.output == nullptr) continue;
        transfers.download(binding.leader->held, *binding.output, --left == 0 ? wait : Wait::No);
        report_.downloaded_bytes += binding.output->bytes();
    }
    if (wait == Wait::Yes) transfers.deliver();
}

void KernelState::run_timed(const Plan& plan, StreamState& stream) {
    Transfers transfers(*context_, stream, Completion::BeforeReturn);
    stream.queue().finish();
    const Stopwatch upload;
    send(plan, transfers);
    stream.queue().finish();
    report_.upload_seconds = upload.seconds();
    launch(plan, stream);
    const Stopwatch download;
    fetch(plan, transfers, Wait::Yes);
    report_.download_seconds = download.seconds();
}

void KernelState::call(const Grid& grid, std::span<const Argument> arguments, StreamState& stream) {
    const auto turn = take_turn();
    const Plan plan = check(grid, arguments);
    if (reporter_.timed) {
        run_timed(plan, stream);
        reporter_.called(info_, grid, report_);
        return;
    }
    Transfers transfers(*context_, stream, plan.outputs > 0 ? Completion::BeforeReturn : Completion::Never);
    send(plan, transfers);
    launch(plan, stream);
    fetch(plan, transfers, Wait::Yes);
}

std::unique_ptr<CallState> KernelState::call_async(const Grid& grid, std::span<const Argument> arguments,
                                                   StreamState& stream) {
    if (reporter_.timed) {
        call(grid, arguments, stream);
        return nullptr;
    }
    const auto turn = take_turn();
    const Plan plan = check(grid, arguments);
    auto pending = std::make_unique<CallState>(context_, stream, arguments);
    send(plan, pending->transfers());
    launch(plan, stream);
    fetch(plan, pending->transfers(), Wait::No);
    pending->start();
    return pending;
}

void KernelState::upload(std::size_t index, const Argument& argument, StreamState& stream) {
    const auto turn = take_turn();
    (void)slot(index);
    check_argument(index, argument, Purpose::Upload);
    Transfers transfers(*context_, stream, Completion::Never);
    assign(index, argument, true, transfers);
}

void KernelState::download(std::size_t index, const Argument& argument, StreamState& stream) {
    const auto turn = take_turn();
    const auto* source = std::get_if<ArraySlot>(&slot(index));
    naming_parameter(index, [&] {
        if (source == nullptr) throw ArgumentError("only an array parameter can be downloaded");
        const HostArray& target = source->download_target(argument);
        Transfers(*context_, stream, Completion::BeforeReturn).download_now(source->region_for(keep), target);
    });
}

void KernelState::require(std::string_view name, std::span<const SizeFactor> factors) {
    const auto turn = take_turn();
    SizeRule rule(info_, descriptors_, name, factors);
    if (std::ranges::find(rules_, rule) == rules_.end()) rules_.push_back(std::move(rule));
}

std::size_t KernelState::size(std::size_t index) {
    const auto turn = take_turn();
    return std::visit([](const auto& any) { return any.size(); }, slot(index));
}

CallReport KernelState::last_call() {
    const auto turn = take_turn();
    return report_;
}

}  // namespace clprog::detail
