#pragma once

#include <clprog/data_type.hpp>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace clprog::detail {

/// What type names mean at the end of one program's source. Each question costs a build, so answers are kept.
/// A name is whatever `sizeof` takes as a type, `__typeof__(expression)` included.
class TypeResolver {
public:
    /// Throws BuildError if any of the names is no complete type.
    using Probe = std::function<std::vector<DataType>(std::span<const std::string> names)>;

    struct Answer {
        std::optional<DataType> type;
        std::string log = {};  ///< why there is none
    };

    explicit TypeResolver(Probe probe) : probe_(std::move(probe)) {}

    /// Tries to resolve all these in one build, so that `resolve` then needs none. Returns whether that worked.
    bool prefetch(std::span<const std::string> names);
    [[nodiscard]] Answer resolve(const std::string& name);

private:
    Probe probe_;
    std::mutex mutex_;
    std::map<std::string, Answer> answers_;
};

}  // namespace clprog::detail
