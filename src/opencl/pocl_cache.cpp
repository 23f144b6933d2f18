#include "opencl/pocl_cache.hpp"

#include <algorithm>
#include <filesystem>

#include "core/text.hpp"
#include "opencl/api.hpp"
#include "platform/environment.hpp"

namespace clprog::opencl {
namespace {

namespace fs = std::filesystem;
using namespace detail;

constexpr const char* variable = "POCL_CACHE_DIR";

fs::path cache_folder() {
    if (is_in_environment(variable)) return environment(variable);
    const fs::path caches = user_cache_folder();
    return (caches.empty() ? "/tmp" : caches) / "pocl" / "kcache";
}

}  // namespace

void provide_pocl_cache() {
    if (is_in_environment(variable) || can_write_in(cache_folder())) return;
    if (const fs::path folder = private_temporary_folder(); !folder.empty()) set_environment(variable, folder / "pocl");
}

std::string pocl_cache_fault() {
    if (can_write_in(cache_folder()) || !checked([] { return std::ranges::any_of(platforms(), is_pocl); })) return {};
    return "The OpenCL driver PoCL is installed, but cannot write its cache " + in_quotes(cache_folder().string()) +
           ": set " + variable + " to a folder that can be written.";
}

}  // namespace clprog::opencl
