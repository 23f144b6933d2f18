#pragma once

#include <clprog/kernel.hpp>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "core/call_state.hpp"
#include "core/compiled_program.hpp"
#include "core/context_state.hpp"
#include "core/reporter.hpp"
#include "core/slot.hpp"

namespace clprog::detail {

/// A declared kernel: the one launch path behind every typed and untyped call.
class KernelState {
public:
    /// The descriptors must have been checked against `info`, which belongs to `program`.
    KernelState(std::shared_ptr<ContextState> context, std::shared_ptr<CompiledProgram> program, const KernelInfo& info,
                std::span<const Descriptor> descriptors, Reporter reporter);

    void call(const Grid& grid, std::span<const Argument> arguments);
    [[nodiscard]] std::unique_ptr<CallState> call_async(const Grid& grid, std::span<const Argument> arguments);
    void upload(std::size_t index, const Argument& argument);
    void download(std::size_t index, const Argument& argument);

    [[nodiscard]] std::size_t size(std::size_t index);
    [[nodiscard]] CallReport last_call();
    [[nodiscard]] const KernelInfo& info() const { return info_; }
    [[nodiscard]] std::span<const Descriptor> descriptors() const { return descriptors_; }
    [[nodiscard]] const ContextState& context() const { return *context_; }
    [[nodiscard]] const backend::Kernel& kernel() const { return *kernel_; }

private:
    /// A call that has passed every check.
    struct Plan {
        std::span<const Argument> arguments;
        std::optional<backend::Launch> launch;
        std::size_t outputs = 0;
    };

    [[nodiscard]] std::unique_lock<std::mutex> take_turn();
    [[nodiscard]] Slot& slot(std::size_t index);
    template <class Action>
    decltype(auto) naming_parameter(std::size_t index, Action action) const;

    [[nodiscard]] Plan check(const Grid& grid, std::span<const Argument> arguments) const;
    void send(const Plan& plan, Transfers& transfers);
    void launch(const Plan& plan);
    void fetch(const Plan& plan, Transfers& transfers, backend::Wait wait);
    void run_timed(const Plan& plan);

    std::shared_ptr<ContextState> context_;
    std::shared_ptr<CompiledProgram> program_;
    const KernelInfo& info_;
    const std::vector<Descriptor> descriptors_;
    const Reporter reporter_;
    std::mutex mutex_;
    Owned<backend::Kernel> kernel_;
    std::vector<Slot> slots_;
    CallReport report_;
};

}  // namespace clprog::detail
