/* ranks: 1. File streams and std::filesystem work inside a granted folder. */
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iomanip>
#include <random>
#include <regex>
#include <sstream>

#include "check.h"

namespace fs = std::filesystem;

int main() {
    MPI_Init(nullptr, nullptr);
    CHECK(fs::create_directories("results/été"));
    std::ofstream("results/été/table.txt") << "pi " << std::setprecision(4) << 3.14159L << '\n';
    CHECK(fs::copy_file("results/été/table.txt", "results/copy.txt"));
    CHECK(fs::file_size("results/copy.txt") == 9);

    std::string name;
    double value = 0;
    CHECK(std::ifstream("results/copy.txt") >> name >> value);
    CHECK(name == "pi" && value == 3.142);
    CHECK(!std::ifstream("missing"));
    CHECK(std::distance(fs::recursive_directory_iterator("results"), {}) == 3);
    CHECK(fs::remove_all("results") == 4);

    std::ostringstream text;
    text << std::hex << 255 << ' ' << std::scientific << 1e-3;
    CHECK(std::regex_match(text.str(), std::regex("ff 1\\.0+e-03")));
    std::random_device device;
    CHECK(device() != device() || device() != device());
    CHECK(std::fclose(std::tmpfile()) == 0);
    return finish();
}
