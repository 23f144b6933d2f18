#include "platform/environment.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>

namespace clprog::detail {

namespace fs = std::filesystem;

std::string environment(const char* variable) {
    const char* value = std::getenv(variable);
    return value != nullptr ? value : "";
}

bool is_in_environment(const char* variable) { return std::getenv(variable) != nullptr; }

void set_environment(const char* variable, const std::string& value) { setenv(variable, value.c_str(), 1); }

fs::path user_cache_folder() {
    if (std::string folder = environment("XDG_CACHE_HOME"); !folder.empty()) return folder;
    const fs::path home = environment("HOME");
    return home.empty() ? home : home / ".cache";
}

// By trying, since permissions tell nothing of a read-only mount or a spent quota.
bool can_write_in(const fs::path& folder) {
    std::error_code error;
    fs::path existing = fs::absolute(folder, error);
    while (!fs::exists(existing, error) && existing.has_relative_path()) existing = existing.parent_path();
    std::string trial = existing / ".clprog-XXXXXX";
    return mkdtemp(trial.data()) != nullptr && rmdir(trial.c_str()) == 0;
}

fs::path private_temporary_folder() {
    std::error_code error;
    const fs::path folder = fs::temp_directory_path(error) / ("clprog-" + std::to_string(geteuid()));
    if (error) return {};
    mkdir(folder.c_str(), S_IRWXU);
    // Compiled code is loaded from it, so one that someone else has laid out must not be used.
    struct stat status = {};
    const bool is_ours = lstat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
                         (status.st_mode & (S_IRWXG | S_IRWXO)) == 0;
    return is_ours ? folder : fs::path();
}

}  // namespace clprog::detail
