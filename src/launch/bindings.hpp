// Which memory the kernel gets for each array of one call. Mostly that is what the slot holds, but:
//
// - A view that the device cannot address in place is copied before the launch, and back after it.
// - Parameters that are given the same array share one buffer, as two pointers would. The first of them leads.
#pragma once

#include <clprog/kernel_info.hpp>
#include <cstddef>
#include <span>
#include <vector>

#include "launch/array_slot.hpp"

namespace clprog::detail {

struct Binding {
    ArraySlot* slot;
    Region held;
    const HostArray* output;  ///< the host array that is read back, or null
    Binding* leader;          ///< itself, unless it shares another's buffer
    // A leader's flags speak for all that follow it.
    bool is_read;
    bool is_written;
    bool is_zeroed;
    bool is_copied;
    Region target;  ///< what the kernel gets; set for leaders only

    [[nodiscard]] bool leads() const { return leader == this; }
    [[nodiscard]] std::size_t index() const { return slot->parameter().index; }
};

class Bindings {
public:
    /// The kernel and the slots must outlive this. With `copies_all`, no array is given in place.
    Bindings(const KernelInfo& kernel, std::vector<ArraySlot*> slots, bool copies_all)
        : kernel_(kernel), slots_(std::move(slots)), copies_all_(copies_all) {}

    /// Decides for arguments that the slots have passed. Throws ArgumentError if results would be lost.
    void plan(std::span<const Argument> arguments);

    /// These need the slots to have taken the arguments.
    void zero_outputs(StreamState& stream) const;
    /// Gives each leader its target, and fills those that are copies. Returns how many allocations that took.
    std::size_t copy_in(StreamState& stream);
    /// Adds what the launch will use to `uses`.
    void bind(backend::Kernel& kernel, std::vector<Use>& uses) const;
    /// Brings the results from the targets to what the slots hold.
    void copy_out(StreamState& stream) const;

    [[nodiscard]] std::span<Binding> all() { return bindings_; }

private:
    void find_leaders();
    void refuse_lost_results() const;

    const KernelInfo& kernel_;
    std::vector<ArraySlot*> slots_;
    bool copies_all_;
    std::vector<Binding> bindings_;
};

}  // namespace clprog::detail
