"""Sample submissions for the benchmark. `SALT` stands for a number that is each student's own."""

# Each of these prints the sum of the distinct numbers in its input.
JAVA = """import java.util.*;

public class Main {
    static final int SAMPLE = SALT;

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        Set<Integer> seen = new TreeSet<>();
        while (in.hasNextInt()) {
            seen.add(in.nextInt());
        }
        long total = 0;
        for (int number : seen) {
            total += number;
        }
        System.out.println(total);
    }
}
"""

CPP = """INCLUDES
using namespace std;

int sample = SALT;

int main() {
    vector<int> numbers;
    for (int number; cin >> number;) numbers.push_back(number);
    sort(numbers.begin(), numbers.end());
    long total = 0;
    for (size_t at = 0; at < numbers.size(); at++) {
        if (at == 0 || numbers[at] != numbers[at - 1]) total += numbers[at];
    }
    cout << total << endl;
}
"""

# Students include what they need in any order, and often more.
CPP_INCLUDES = [
    "iostream vector algorithm",
    "algorithm iostream string vector",
    "iostream vector algorithm cmath",
    "vector iostream algorithm map",
    "iostream string vector algorithm iomanip",
]

NUMPY = """import sys

import numpy as np

SAMPLE = SALT
print(np.unique(np.array(sys.stdin.read().split(), dtype=int)).sum())
"""

PANDAS = """import sys

import pandas as pd

SAMPLE = SALT
print(pd.Series(sys.stdin.read().split()).astype(int).drop_duplicates().sum())
"""

RUST = """const _SAMPLE: u32 = SALT;

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let number = regex_lite::Regex::new("-?[0-9]+").unwrap();
    let seen: indexmap::IndexSet<i64> =
        number.find_iter(&text).map(|found| found.as_str().parse().unwrap()).collect();
    println!("{}", seen.iter().sum::<i64>());
}
"""

CARGO_MANIFEST = """[package]
name = "sum"
version = "0.1.0"
edition = "2021"

[dependencies]
indexmap = "2"
regex-lite = "0.1"
"""

POM = """<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>lab</groupId><artifactId>sum</artifactId><version>1</version>
  <properties>
    <maven.compiler.source>11</maven.compiler.source>
    <maven.compiler.target>11</maven.compiler.target>
  </properties>
  <dependencies><dependency>
    <groupId>org.apache.commons</groupId><artifactId>commons-lang3</artifactId>
    <version>debian</version>
  </dependency></dependencies>
  <build><plugins>PLUGINS</plugins></build>
</project>
"""

# Each of these is a stack, with one test of it in which `N` is the test's number.
PYTHON_STACK = """SAMPLE = SALT


class Stack:
    def __init__(self):
        self.items = []

    def push(self, item):
        self.items.append(item)

    def pop(self):
        return self.items.pop()
"""

PYTEST = """
def test_pop_N():
    stack = Stack()
    for item in range(N + 1):
        stack.push(item)
    assert stack.pop() == N
"""

JAVA_STACK = """import java.util.ArrayList;

public class Stack {
    static final int SAMPLE = SALT;
    private final ArrayList<Integer> items = new ArrayList<>();

    public void push(int item) { items.add(item); }

    public int pop() { return items.remove(items.size() - 1); }
}
"""

JUNIT = """
    @Test void pop_N() {
        Stack stack = new Stack();
        for (int item = 0; item <= N; item++) stack.push(item);
        Assertions.assertEquals(N, stack.pop());
    }
"""

CPP_STACK_HEADER = """#pragma once
#include <vector>

class Stack {
    std::vector<int> items;
public:
    void push(int item);
    int pop();
};
"""

CPP_STACK = """#include "stack.h"

int sample = SALT;
void Stack::push(int item) { items.push_back(item); }
int Stack::pop() { int top = items.back(); items.pop_back(); return top; }
"""

GOOGLETEST = """
TEST(Stack, Pop_N) {
    Stack stack;
    for (int item = 0; item <= N; item++) stack.push(item);
    EXPECT_EQ(stack.pop(), N);
}
"""
