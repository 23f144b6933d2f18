#pragma once

#include <clprog/argument.hpp>
#include <clprog/context.hpp>
#include <clprog/detail/fwd.hpp>
#include <clprog/pending_call.hpp>
#include <memory>

namespace clprog {

/// An additional queue of a context, whose work may overlap with that of the others. `kernel.on(stream)` calls through
/// it.
///
/// Results are as if all work had run in the order in which it was asked for: work that touches elements waits for
/// earlier work on any stream that writes them, and work that writes them waits for those that read them too.
/// Copies refer to the same stream. Destroying the last waits for its work. Safe to use from several threads.
class CLPROG_API Stream {
public:
    explicit Stream(const Context& context);

    // Moving copies, so that no stream is ever empty.
    Stream(const Stream&) = default;
    Stream& operator=(const Stream&) = default;

    /// Starts to copy a host array into a DeviceArray or DeviceView of the same size and element type.
    /// On a GPU only a PinnedArray, or a span of one, is copied in the background. Throws ArgumentError.
    [[nodiscard]] PendingCall upload(const Argument& device_array, const Argument& host_array) const;
    /// As `upload`, the other way.
    [[nodiscard]] PendingCall download(const Argument& device_array, const Argument& host_array) const;

    /// Waits until everything queued on this stream has run.
    void finish() const;

private:
    friend detail::Internals;
    std::shared_ptr<detail::StreamLease> state_;
};

}  // namespace clprog
