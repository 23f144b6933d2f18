#include "launch/bindings.hpp"

#include <clprog/error.hpp>
#include <functional>

#include "core/internals.hpp"
#include "core/parameter_names.hpp"

namespace clprog::detail {
namespace {

bool are_same(const HostArray* a, const HostArray* b) {
    return a != nullptr && b != nullptr && a->data == b->data && a->object == b->object && a->bytes() == b->bytes();
}

bool overlap(const HostArray* a, const HostArray* b) {
    if (a == nullptr || b == nullptr || a->data == nullptr || b->data == nullptr) return false;
    const auto starts_before_end = [](const HostArray* first, const HostArray* second) {
        return std::less<const void*>()(first->data, static_cast<const std::byte*>(second->data) + second->bytes());
    };
    return starts_before_end(a, b) && starts_before_end(b, a);
}

}  // namespace

void Bindings::plan(std::span<const Argument> arguments) {
    bindings_.resize(slots_.size());
    std::size_t outputs = 0;
    bool any_copied = false;
    for (std::size_t i = 0; i < slots_.size(); ++i) {
        ArraySlot& slot = *slots_[i];
        const Descriptor& descriptor = slot.parameter().descriptor;
        const Argument& argument = arguments[slot.parameter().index];
        const Region held = slot.region_for(argument);
        const bool is_written = descriptor.access() != Access::Read;
        bindings_[i] = {.slot = &slot,
                        .held = held,
                        .output = is_written && held.bytes > 0 ? Internals::as<HostArray>(argument) : nullptr,
                        .leader = &bindings_[i],
                        .is_read = descriptor.access() != Access::Write,
                        .is_written = is_written,
                        .is_zeroed = descriptor.is_zeroed(),
                        .is_copied = held.bytes > 0 && (copies_all_ || (held.offset & (slot.alignment() - 1)) != 0),
                        .target = held};
        outputs += bindings_[i].output != nullptr ? 1 : 0;
        any_copied = any_copied || bindings_[i].is_copied;
    }
    if (outputs > 1 || any_copied) find_leaders();
    if (any_copied) refuse_lost_results();
}

// A host array that is only read keeps a buffer of its own, so that a kernel may compute its replacement from it.
void Bindings::find_leaders() {
    for (Binding& follower : bindings_) {
        for (Binding& leader : std::span(bindings_.data(), &follower)) {
            if (!leader.leads() || (leader.held != follower.held && !are_same(leader.output, follower.output)))
                continue;
            follower.leader = &leader;
            leader.is_read = leader.is_read || follower.is_read;
            leader.is_written = leader.is_written || follower.is_written;
            leader.is_zeroed = leader.is_zeroed || follower.is_zeroed;
            leader.is_copied = leader.is_copied || follower.is_copied;
            break;
        }
    }
}

void Bindings::refuse_lost_results() const {
    for (const Binding& second : bindings_) {
        for (const Binding& first : std::span(bindings_.data(), &second)) {
            if (!first.leads() || !second.leads() || !first.is_written || !second.is_written) continue;
            if (!first.is_copied && !second.is_copied) continue;
            if (!first.held.overlaps(second.held) && !overlap(first.output, second.output)) continue;
            throw ArgumentError(about_parameter(kernel_, second.index()) + "it overlaps " +
                                in_quotes(kernel_.parameters[first.index()].name) +
                                " in part, and both are written, so results would be lost; if the kernel only reads "
                                "one of them, declare that with Access::Read");
        }
    }
}

void Bindings::zero_outputs(StreamState& stream) const {
    for (const Binding& binding : bindings_) {
        if (binding.is_zeroed) zero_region(stream, binding.held);
    }
}

std::size_t Bindings::copy_in(StreamState& stream) {
    std::size_t allocations = 0;
    for (Binding& binding : bindings_) {
        if (!binding.is_copied || !binding.leads()) continue;
        DeviceMemory& scratch = binding.slot->scratch();
        if (binding.held.bytes > scratch.capacity_bytes()) ++allocations;
        scratch.resize_for_overwrite(binding.held.bytes);
        binding.target = scratch.whole();
        // Even an output, since the elements that the kernel skips must stay as they are.
        copy_region(stream, binding.held, binding.target);
    }
    return allocations;
}

void Bindings::bind(backend::Kernel& kernel, std::vector<Use>& uses) const {
    for (const Binding& binding : bindings_) {
        const Region& target = binding.leader->target;
        binding.slot->bind(kernel, target);
        if (binding.leads() && target.bytes > 0) uses.push_back(binding.is_written ? writing(target) : reading(target));
    }
}

void Bindings::copy_out(StreamState& stream) const {
    for (const Binding& binding : bindings_) {
        const Binding& leader = *binding.leader;
        const bool is_done_by_leader = !binding.leads() && binding.held == leader.held;
        if (leader.is_written && binding.held != leader.target && !is_done_by_leader) {
            copy_region(stream, leader.target, binding.held);
        }
    }
}

}  // namespace clprog::detail
