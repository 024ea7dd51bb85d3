// Calls formingMagicSquare(s), with s a vector of vectors or a plain 3×3 array.
#if __has_include(<bits/stdc++.h>)
#include <bits/stdc++.h>
#else
#include <algorithm>
#include <climits>
#include <fstream>
#include <iostream>
#include <vector>
#endif
using namespace std;

#define main student_main
#include "{{file}}"
#undef main

namespace judge_driver {
template <class Call> void answer(Call call) {
    // A function that returns nothing has printed its answer.
    if constexpr (std::is_void_v<decltype(call())>) {
        call();
    } else {
        auto cost = call();
        std::ofstream(std::getenv("JUDGE_RESULT")) << cost << '\n';
    }
}

template <class Function> void run(Function function) {
    static std::int32_t array[3][3];
    std::vector<std::vector<std::int32_t>> rows;
    for (auto &row : array) {
        std::cin >> row[0] >> row[1] >> row[2];
        rows.emplace_back(row, row + 3);
    }
    if constexpr (std::is_invocable_v<Function, decltype(rows) &>) {
        answer([&] { return function(rows); });
    } else {
        answer([&] { return function(array); });
    }
}
}

std::int32_t main() {
    judge_driver::run([](auto &grid) -> decltype({{function}}(grid)) { return {{function}}(grid); });
}
