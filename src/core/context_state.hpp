#pragma once

#include <clprog/context.hpp>
#include <memory>
#include <mutex>
#include <string_view>
#include <vector>

#include "core/backend.hpp"
#include "core/compiled_program.hpp"
#include "core/counters.hpp"
#include "memory/pinned_ranges.hpp"
#include "memory/staging.hpp"
#include "platform/process.hpp"

namespace clprog::detail {

class ContextState {
public:
    explicit ContextState(const Device& device);
    ContextState(const ContextState&) = delete;
    ContextState& operator=(const ContextState&) = delete;
    ~ContextState() { drain(); }

    [[nodiscard]] const Device& device() const { return device_; }
    [[nodiscard]] const DeviceProperties& properties() const { return properties_; }
    [[nodiscard]] backend::Queue& queue() const { return *queue_; }
    [[nodiscard]] Staging& staging() { return staging_; }
    [[nodiscard]] PinnedRanges& pinned() { return pinned_; }
    [[nodiscard]] Counters& counters() { return counters_; }
    [[nodiscard]] Statistics statistics();

    /// Waits for the queue, for destructors: it never throws.
    void drain() const noexcept;

    /// The cache's entry, which is new and unbuilt if there was none. Different programs can so build at once.
    [[nodiscard]] std::shared_ptr<CompiledProgram> cached_program(std::string_view source, std::string_view options);
    void evict(const std::shared_ptr<CompiledProgram>& program);

private:
    Device device_;
    const DeviceProperties& properties_;
    Owned<backend::Queue> queue_;  // before its objects, so that it is destroyed after them
    Staging staging_;
    PinnedRanges pinned_;
    Counters counters_;
    std::mutex cache_mutex_;
    std::vector<std::shared_ptr<CompiledProgram>> cache_;
};

}  // namespace clprog::detail
