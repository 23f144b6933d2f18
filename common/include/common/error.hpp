#pragma once

#include <stdexcept>

namespace clprog::common {

/// A file or a text that cannot be used. Each library reports it to its users as an error of its own.
class BadInput : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Returns `work()`, and throws a `PublicError` in place of a BadInput.
template <class PublicError, class Work>
decltype(auto) failing_as(const Work& work) {
    try {
        return work();
    } catch (const BadInput& error) {
        throw PublicError(error.what());
    }
}

}  // namespace clprog::common
