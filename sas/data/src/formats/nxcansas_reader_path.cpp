#include "formats/nxcansas_reader_path.hpp"

#include "text/text.hpp"

#include <dlfcn.h>
#include <link.h>

#include <atomic>
#include <cstdlib>

namespace clprog::sas {
namespace {

namespace fs = std::filesystem;

std::atomic<const char*> installed_reader{nullptr};

/// The folder of the executable or shared object that this library is linked into.
fs::path own_folder() {
    Dl_info symbol{};
    link_map* object = nullptr;
    dladdr1(&installed_reader, &symbol, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP);
    const bool is_shared_object = object != nullptr && object->l_name[0] != '\0';
    std::error_code unknown;
    return fs::canonical(is_shared_object ? object->l_name : "/proc/self/exe", unknown).parent_path();
}

std::vector<fs::path> places() {
    if (const char* chosen = std::getenv("CLPROG_NXCANSAS_READER"); chosen != nullptr && *chosen != '\0')
        return {chosen};
    std::vector<fs::path> paths;
    if (const fs::path folder = own_folder(); !folder.empty()) {
        paths = {folder / CLPROG_READER_NAME, (folder / CLPROG_BIN_TO_READER / CLPROG_READER_NAME).lexically_normal()};
    }
    if (const char* installed = installed_reader.load()) paths.emplace_back(installed);
    return paths;
}

}  // namespace

bool detail::set_installed_nxcansas_reader(const char* path) noexcept {
    installed_reader = path;
    return true;
}

fs::path data::find_nxcansas_reader() {
    std::vector<std::string> tried;
    for (const fs::path& path : places()) {
        if (std::error_code absent; fs::is_regular_file(path, absent)) return path;
        tried.push_back(path.string());
    }
    fail(
        "HDF5 files are read by the program {}, which is not at {}; install clprog again, or set "
        "CLPROG_NXCANSAS_READER to its path",
        CLPROG_READER_NAME, fmt::join(tried, " or "));
}

}  // namespace clprog::sas
