// Counts the long words of a text.
#include <cstdio>
#include <string>
#include <vector>

static std::vector<std::string> split(const std::string &line) {
    std::vector<std::string> words;
    for (size_t start = 0, end; start < line.size(); start = end + 1) {
        end = line.find(' ', start);
        words.push_back(line.substr(start, end - start));
    }
    return words;
}

int main() {
    const std::string line = "an uncharacteristically short line of incomprehensibilities ";
    size_t long_words = 0;
    for (int i = 0; i < 100000; i++)
        for (const auto &word : split(line)) long_words += word.size() > 10;
    std::printf("%zu\n", long_words);
}
