#include <clprog/error.hpp>

namespace clprog {

BuildError::BuildError(const std::string& summary, const std::string& log)
    : Error(log.empty() ? summary : summary + ":\n" + log), log_start_(summary.size() + (log.empty() ? 0 : 2)) {}

std::string BuildError::log() const { return what() + log_start_; }

}  // namespace clprog
