#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <span>

#include "core/backend.hpp"
#include "core/owned.hpp"
#include "core/staging.hpp"
#include "core/use_history.hpp"

namespace clprog::detail {

/// One queue of a context. Every command goes through `submit`, which keeps it in order with the other queues.
class StreamState {
public:
    /// `open_streams` counts the context's Streams. While there is none, nothing needs ordering.
    StreamState(std::unique_ptr<backend::Queue> queue, const std::atomic<std::size_t>& open_streams)
        : queue_(own(std::move(queue))), staging_(*queue_), open_streams_(open_streams) {}

    [[nodiscard]] backend::Queue& queue() const { return *queue_; }
    [[nodiscard]] Staging& staging() { return staging_; }

    /// Runs `command`, which queues work that has these uses.
    template <class Command>
    void submit(std::span<const Use> uses, Command command) {
        if (open_streams_ > 0) order(uses);
        command();
        // Read again, since a stream may have opened meanwhile. One that opens later waits for the command anyway.
        if (open_streams_ > 0) record(uses);
    }

    template <class Command>
    void submit(const Use& use, Command command) {
        submit(std::span(&use, 1), command);
    }

    /// Waits for the queue, for destructors: it never throws.
    void drain() const noexcept;

private:
    void order(std::span<const Use> uses);
    void record(std::span<const Use> uses);

    Owned<backend::Queue> queue_;  // before its objects, so that it is destroyed after them
    Staging staging_;
    const std::atomic<std::size_t>& open_streams_;
};

}  // namespace clprog::detail
