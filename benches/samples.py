"""Sample submissions for the benchmark.

`SALT` stands for a number that is each student's own, and `FAULT` for one of the `FAULTS` of the
file's language, or nothing. A fault shows only where `key` is 7, which is in one case or one test.
"""

C_FAULTS = {
    "wrong": "if (key == 7) answer += 1;",
    "crash": "if (key == 7) *(volatile int *)0 = 0;",
    "broken": "answer = = 1;",
    "hang": "for (volatile int turn = 0; turn == 0;) {}",
}

FAULTS = {
    ".cpp": C_FAULTS,
    ".java": C_FAULTS | {"crash": 'if (key == 7) "".charAt(key);'},
    ".py": {
        "wrong": "answer += key == 7",
        "crash": "answer // (key - 7)",
        "broken": "answer = = 1",
    },
    ".go": {
        "wrong": "if key == 7 { answer++ }",
        "crash": "_ = answer / (key - 7)",
        "broken": "answer = = 1",
    },
    ".rs": {
        "wrong": "let answer = answer + i64::from(key == 7);",
        "crash": "assert!(key != 7);",
        "broken": "let answer = = 1;",
    },
}

# Each of these reads a `key`, and prints the sum of the distinct numbers after it.
JAVA = """import java.util.*;

public class Main {
    static final int SAMPLE = SALT;

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int key = in.nextInt();
        Set<Integer> seen = new TreeSet<>();
        while (in.hasNextInt()) {
            seen.add(in.nextInt());
        }
        long answer = 0;
        for (int number : seen) {
            answer += number;
        }
        FAULT
        System.out.println(answer);
    }
}
"""

CPP = """INCLUDES
using namespace std;

int sample = SALT;

int main() {
    int key;
    cin >> key;
    vector<int> numbers;
    for (int number; cin >> number;) numbers.push_back(number);
    sort(numbers.begin(), numbers.end());
    long answer = 0;
    for (size_t at = 0; at < numbers.size(); at++) {
        if (at == 0 || numbers[at] != numbers[at - 1]) answer += numbers[at];
    }
    FAULT
    cout << answer << endl;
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
key = int(input())
answer = int(np.unique(np.array(sys.stdin.read().split(), dtype=int)).sum())
FAULT
print(answer)
"""

PANDAS = """import sys

import pandas as pd

SAMPLE = SALT
key = int(input())
answer = int(pd.Series(sys.stdin.read().split()).astype(int).drop_duplicates().sum())
FAULT
print(answer)
"""

GO = """package main

import "fmt"

var sample = SALT

func main() {
    var key, number, answer int
    fmt.Scan(&key)
    seen := map[int]bool{}
    for {
        if _, err := fmt.Scan(&number); err != nil {
            break
        }
        if !seen[number] {
            answer += number
        }
        seen[number] = true
    }
    FAULT
    fmt.Println(answer)
}
"""

RUST = """const _SAMPLE: u32 = SALT;

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let number = regex_lite::Regex::new("-?[0-9]+").unwrap();
    let mut numbers = number.find_iter(&text).map(|found| found.as_str().parse::<i64>().unwrap());
    #[allow(unused_variables)]
    let key = numbers.next().unwrap();
    let answer: i64 = indexmap::IndexSet::<i64>::from_iter(numbers).iter().sum();
    FAULT
    println!("{answer}");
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
        key = answer = self.items.pop()
        FAULT
        return answer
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

    public int pop() {
        int key = items.remove(items.size() - 1), answer = key;
        FAULT
        return answer;
    }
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

# A field and an inline function make each student's header, and the tests' code, another.
OWN_CPP_STACK_HEADER = CPP_STACK_HEADER.replace(
    "public:", "    int spare[SALT + 1] = {};\npublic:\n    int sample() const { return SALT; }"
)

CPP_STACK = """#include "stack.h"

int salt = SALT;
void Stack::push(int item) { items.push_back(item); }
int Stack::pop() {
    int key = items.back(), answer = key;
    items.pop_back();
    FAULT
    return answer;
}
"""

GOOGLETEST = """
TEST(Stack, Pop_N) {
    Stack stack;
    for (int item = 0; item <= N; item++) stack.push(item);
    EXPECT_EQ(stack.pop(), N);
}
"""
