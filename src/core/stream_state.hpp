#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <span>

#include "core/backend.hpp"
#include "memory/region.hpp"
#include "memory/staging.hpp"
#include "memory/use_history.hpp"
#include "platform/process.hpp"

namespace clprog::detail {

[[nodiscard]] Use reading(const Region& region);
[[nodiscard]] Use writing(const Region& region);

/// One queue of a context. Every command goes through `submit`, which keeps it in order with the other queues.
/// An empty Region is legal everywhere, and queues nothing.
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
        // Asked again: a stream that is opened after this starts behind the command anyway.
        if (open_streams_ > 0) record(uses);
    }

    template <class Command>
    void submit(const Use& use, Command command) {
        submit(std::span(&use, 1), command);
    }

    void write(const Region& to, const void* from, backend::Wait wait);
    void read(const Region& from, void* to, backend::Wait wait);
    /// The regions have the same size, and do not overlap.
    void copy(const Region& from, const Region& to);
    /// `to` is a whole number of patterns.
    void fill(const Region& to, std::span<const std::byte> pattern);
    void fill(const Region& to, std::byte value);
    void zero(const Region& to) { fill(to, std::byte{0}); }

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
