#pragma once

#include <clprog/argument.hpp>
#include <memory>
#include <span>
#include <vector>

#include "memory/transfers.hpp"

namespace clprog::detail {

/// What an asynchronous call or transfer needs until it has completed.
class CallState {
public:
    CallState(std::shared_ptr<ContextState> context, StreamState& stream, std::span<const Argument> arguments)
        : context_(std::move(context)),
          stream_(stream),
          arguments_(arguments.begin(), arguments.end()),
          transfers_(*context_, stream, Completion::Later) {}

    [[nodiscard]] Transfers& transfers() { return transfers_; }
    /// Call this once everything is queued.
    void start() { end_ = own(stream_.queue().mark()); }
    [[nodiscard]] bool ready() const { return end_->reached(); }
    void wait() {
        end_->wait();
        transfers_.deliver();
    }

private:
    std::shared_ptr<ContextState> context_;
    StreamState& stream_;
    std::vector<Argument> arguments_;  // they own the temporaries
    Transfers transfers_;
    Owned<backend::Event> end_;
};

}  // namespace clprog::detail
