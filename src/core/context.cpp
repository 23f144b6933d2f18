#include <unistd.h>

#include <clprog/context.hpp>

#include "core/context_state.hpp"
#include "core/internals.hpp"

namespace clprog {
namespace detail {
namespace {

/// Knows the live contexts, and owns none.
class Registry {
public:
    // Never destroyed: contexts in globals outlive any static.
    static Registry& instance() {
        static auto* const registry = new Registry;
        return *registry;
    }

    std::shared_ptr<ContextState> open(const Device& device, bool shared) {
        require_driver();
        const std::lock_guard lock(mutex_);
        std::erase_if(entries_, [](const Entry& entry) { return entry.context.expired(); });
        for (const Entry& entry : entries_) {
            if (!shared || !entry.shared || entry.device_id != device.id()) continue;
            if (auto context = entry.context.lock()) return context;
        }
        auto context = std::make_shared<ContextState>(device);
        entries_.push_back({context, device.id(), shared});
        return context;
    }

    void drain_all() {
        const std::lock_guard lock(mutex_);
        for (const Entry& entry : entries_) {
            if (const auto context = entry.context.lock()) context->drain();
        }
    }

private:
    struct Entry {
        std::weak_ptr<ContextState> context;
        std::string device_id;
        bool shared;
    };

    std::mutex mutex_;
    std::vector<Entry> entries_;
};

// exit() destroys the main thread's thread-locals before any static, and so before any part of a driver. That is the
// last moment at which the work of a context in a global can finish safely.
struct ExitWatcher {
    ~ExitWatcher() {
        if (!driver_usable() || gettid() != getpid()) return;
        Registry::instance().drain_all();
        note_exit();
    }
};

[[maybe_unused]] const bool watching_exit = [] {
    thread_local const ExitWatcher watcher;
    return true;
}();

}  // namespace

ContextState::ContextState(const Device& device)
    : device_(device),
      properties_(device_.properties()),
      queue_(own(Internals::state(device)->open())),
      staging_(*queue_) {
    // Made after any thread-local of the driver's (Oclgrind has one), this watcher is destroyed before it.
    thread_local const ExitWatcher watcher;
}

void ContextState::drain() const noexcept {
    try {
        if (driver_usable()) queue_->finish();
    } catch (...) {  // NOLINT(bugprone-empty-catch): a failed queue has nothing left to wait for
    }
}

Statistics ContextState::statistics() {
    const std::lock_guard lock(cache_mutex_);
    return {.builds = counters_.builds,
            .type_probes = counters_.type_probes,
            .cached_programs = cache_.size(),
            .allocations = counters_.allocations,
            .live_allocations = counters_.live_allocations,
            .live_bytes = counters_.live_bytes,
            .uploads = counters_.uploads,
            .uploaded_bytes = counters_.uploaded_bytes,
            .downloads = counters_.downloads,
            .downloaded_bytes = counters_.downloaded_bytes,
            .launches = counters_.launches};
}

std::shared_ptr<CompiledProgram> ContextState::cached_program(std::string_view source, std::string_view options) {
    const std::lock_guard lock(cache_mutex_);
    // Sources mostly differ in length, so a search costs less than hashing one of them would.
    for (const auto& program : cache_) {
        if (program->options() == options && program->source() == source) return program;
    }
    return cache_.emplace_back(std::make_shared<CompiledProgram>(*queue_, counters_, source, options));
}

void ContextState::evict(const std::shared_ptr<CompiledProgram>& program) {
    const std::lock_guard lock(cache_mutex_);
    std::erase(cache_, program);
}

}  // namespace detail

Context::Context(const Device& device) : state_(detail::Registry::instance().open(device, false)) {}

Context Context::shared(const Device& device) { return Context(detail::Registry::instance().open(device, true)); }

const Device& Context::device() const { return state_->device(); }

Statistics Context::statistics() const { return state_->statistics(); }

void Context::finish() const {
    if (detail::exiting()) return;  // the queue was drained as main returned
    detail::require_driver();
    state_->queue().finish();
}

}  // namespace clprog
