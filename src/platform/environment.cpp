#include "platform/environment.hpp"

#include <unistd.h>

#include <cstdlib>

namespace clprog::detail {

namespace fs = std::filesystem;

std::string environment(const char* variable) {
    const char* value = std::getenv(variable);
    return value != nullptr ? value : "";
}

bool is_in_environment(const char* variable) { return std::getenv(variable) != nullptr; }

fs::path user_cache_folder() {
    if (std::string folder = environment("XDG_CACHE_HOME"); !folder.empty()) return folder;
    const fs::path home = environment("HOME");
    return home.empty() ? home : home / ".cache";
}

// It tries, since permissions do not reveal a read-only mount or a full quota.
bool can_write_in(const fs::path& folder) {
    std::error_code error;
    fs::path existing = fs::absolute(folder, error);
    while (!fs::exists(existing, error) && existing.has_relative_path()) existing = existing.parent_path();
    std::string trial = existing / ".clprog-XXXXXX";
    return mkdtemp(trial.data()) != nullptr && rmdir(trial.c_str()) == 0;
}

}  // namespace clprog::detail
