// The process's variables, and the folders that they name.
#pragma once

#include <filesystem>
#include <string>

namespace clprog::detail {

/// A variable's value; empty if it is not set.
[[nodiscard]] std::string environment(const char* variable);
[[nodiscard]] bool is_in_environment(const char* variable);
void set_environment(const char* variable, const std::string& value);

/// XDG_CACHE_HOME, or else `.cache` in HOME. Empty if neither is set.
[[nodiscard]] std::filesystem::path user_cache_folder();

/// Whether files can be made in this folder, once it has been made itself. Leaves nothing behind.
[[nodiscard]] bool can_write_in(const std::filesystem::path& folder);

/// A folder among the temporary files that only this user can enter. Empty if there can be none.
[[nodiscard]] std::filesystem::path private_temporary_folder();

}  // namespace clprog::detail
