#pragma once

#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <string>

namespace sas_test {

/// A folder for a model's files, which goes when this does. Its name has a blank and quotes, as a user's may.
class ScratchFolder {
public:
    ScratchFolder() { std::filesystem::create_directories(folder_); }
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(folder_, ignored);
    }

    /// Returns the file's path.
    std::string write(const std::string& name, const std::string& text) {
        std::filesystem::create_directories((folder_ / name).parent_path());
        std::ofstream(folder_ / name) << text;
        return (folder_ / name).string();
    }

    [[nodiscard]] const std::filesystem::path& path() const { return folder_; }

private:
    std::filesystem::path folder_ =
        std::filesystem::temp_directory_path() / ("my \"models\" " + std::to_string(::getpid()));
};

}  // namespace sas_test
