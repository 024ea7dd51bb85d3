<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="1.sum" tests="8" failures="0" errors="0" skipped="1" time="0.688">
    <testcase classname="1.sum" name="sample/1" time="0.162"/>
    <testcase classname="1.sum" name="sample/2" time="0.161"/>
    <testcase classname="1.sum" name="secret/1" time="0.173"/>
    <testcase classname="1.sum" name="call/1" time="0.192"/>
    <testcase classname="1.sum" name="header" time="0.000"/>
    <testcase classname="1.sum" name="shape" time="0.000"/>
    <testcase classname="1.sum" name="style" time="0.000"><skipped message="skipped, since no linter is installed (tried no-such-linter)">skipped, since no linter is installed (tried no-such-linter)</skipped></testcase>
    <testcase classname="1.sum" name="design" time="0.000"/>
  </testsuite>
  <testsuite name="1.echo" tests="1" failures="0" errors="0" skipped="0" time="0.132">
    <testcase classname="1.echo" name="main/1" time="0.132"/>
  </testsuite>
  <testsuite name="10.sum" tests="1" failures="1" errors="0" skipped="0" time="0.000">
    <testcase classname="10.sum" name="submission" time="0.000"><failure message="Missing: nothing was handed in">Missing: nothing was handed in</failure></testcase>
  </testsuite>
  <testsuite name="10.echo" tests="1" failures="1" errors="0" skipped="0" time="0.000">
    <testcase classname="10.echo" name="submission" time="0.000"><failure message="Missing: nothing was handed in">Missing: nothing was handed in</failure></testcase>
  </testsuite>
  <testsuite name="2.sum" tests="8" failures="0" errors="0" skipped="1" time="0.688">
    <testcase classname="2.sum" name="sample/1" time="0.162"/>
    <testcase classname="2.sum" name="sample/2" time="0.161"/>
    <testcase classname="2.sum" name="secret/1" time="0.173"/>
    <testcase classname="2.sum" name="call/1" time="0.192"/>
    <testcase classname="2.sum" name="header" time="0.000"/>
    <testcase classname="2.sum" name="shape" time="0.000"/>
    <testcase classname="2.sum" name="style" time="0.000"><skipped message="skipped, since no linter is installed (tried no-such-linter)">skipped, since no linter is installed (tried no-such-linter)</skipped></testcase>
    <testcase classname="2.sum" name="design" time="0.000"/>
  </testsuite>
  <testsuite name="2.echo" tests="1" failures="1" errors="0" skipped="0" time="0.000">
    <testcase classname="2.echo" name="submission" time="0.000"><failure message="Missing: nothing was handed in">Missing: nothing was handed in</failure></testcase>
  </testsuite>
  <testsuite name="3.sum" tests="8" failures="3" errors="0" skipped="2" time="0.566">
    <testcase classname="3.sum" name="sample/1" time="0.184"/>
    <testcase classname="3.sum" name="sample/2" time="0.148"/>
    <testcase classname="3.sum" name="secret/1" time="0.109"><failure message="wrong answer">wrong answer</failure></testcase>
    <testcase classname="3.sum" name="call/1" time="0.125"><failure message="runtime error">runtime error</failure></testcase>
    <testcase classname="3.sum" name="header" time="0.000"/>
    <testcase classname="3.sum" name="shape" time="0.000"><skipped message="add(a, b) is missing">add(a, b) is missing</skipped></testcase>
    <testcase classname="3.sum" name="style" time="0.000"><skipped message="skipped, since no linter is installed (tried no-such-linter)">skipped, since no linter is installed (tried no-such-linter)</skipped></testcase>
    <testcase classname="3.sum" name="design" time="0.000"><failure message="Long lines">Long lines</failure></testcase>
  </testsuite>
  <testsuite name="3.echo" tests="1" failures="1" errors="0" skipped="0" time="0.000">
    <testcase classname="3.echo" name="submission" time="0.000"><failure message="Missing: no source file was handed in">Missing: no source file was handed in</failure></testcase>
  </testsuite>
  <testsuite name="4.sum" tests="8" failures="4" errors="0" skipped="3" time="0.460">
    <testcase classname="4.sum" name="sample/1" time="0.147"/>
    <testcase classname="4.sum" name="sample/2" time="0.142"><failure message="the program crashed with IndexError (list index out of range) at line 2 of sum.py: `print([3][a == '2 2'])`">sample/2: runtime error
    The program crashed with IndexError (list index out of range) at line 2 of sum.py: `print([3][a == '2 2'])`.
    Input:
      | 2 2
    Standard error:
      | Traceback (most recent call last):
      |   File &quot;sum.py&quot;, line 2, in &lt;module&gt;
      |     print([3][a == '2 2'])
      |           ~~~^^^^^^^^^^^^
      | IndexError: list index out of range
    To reproduce: judge test sum.py --problem sum --case sample/2</failure></testcase>
    <testcase classname="4.sum" name="secret/1" time="0.000"><skipped message="skipped, since it needs sample to pass first">skipped, since it needs sample to pass first</skipped></testcase>
    <testcase classname="4.sum" name="call/1" time="0.171"><failure message="runtime error">runtime error</failure></testcase>
    <testcase classname="4.sum" name="header" time="0.000"><failure message="the header lacks Id">the header lacks Id</failure></testcase>
    <testcase classname="4.sum" name="shape" time="0.000"><skipped message="skipped, since it needs sample to pass first">skipped, since it needs sample to pass first</skipped></testcase>
    <testcase classname="4.sum" name="style" time="0.000"><skipped message="skipped, since no linter is installed (tried no-such-linter)">skipped, since no linter is installed (tried no-such-linter)</skipped></testcase>
    <testcase classname="4.sum" name="design" time="0.000"><failure message="marked by a person">marked by a person</failure></testcase>
  </testsuite>
  <testsuite name="4.echo" tests="1" failures="1" errors="0" skipped="0" time="0.000">
    <testcase classname="4.echo" name="submission" time="0.000"><failure message="Missing: no source file was handed in">Missing: no source file was handed in</failure></testcase>
  </testsuite>
  <testsuite name="5.sum" tests="9" failures="3" errors="0" skipped="6" time="0.000">
    <testcase classname="5.sum" name="submission" time="0.000"><failure message="It does not build: sum.c:1:11: error: expected declaration specifiers or ‘...’ before ‘{’ token">sum.c:1:11: error: expected declaration specifiers or ‘...’ before ‘{’ token
    1 | int main( {
      |           ^</failure></testcase>
    <testcase classname="5.sum" name="sample/1" time="0.000"><skipped message="skipped, since the program does not build">skipped, since the program does not build</skipped></testcase>
    <testcase classname="5.sum" name="sample/2" time="0.000"><skipped message="skipped, since the program does not build">skipped, since the program does not build</skipped></testcase>
    <testcase classname="5.sum" name="secret/1" time="0.000"><skipped message="skipped, since the program does not build">skipped, since the program does not build</skipped></testcase>
    <testcase classname="5.sum" name="call/1" time="0.000"><skipped message="skipped, since this group calls a function and cannot do so in C">skipped, since this group calls a function and cannot do so in C</skipped></testcase>
    <testcase classname="5.sum" name="header" time="0.000"><failure message="the header lacks Id">the header lacks Id</failure></testcase>
    <testcase classname="5.sum" name="shape" time="0.000"><skipped message="skipped, since it does not apply to C">skipped, since it does not apply to C</skipped></testcase>
    <testcase classname="5.sum" name="style" time="0.000"><skipped message="skipped, since no linter is installed (tried no-such-linter)">skipped, since no linter is installed (tried no-such-linter)</skipped></testcase>
    <testcase classname="5.sum" name="design" time="0.000"><failure message="marked by a person">marked by a person</failure></testcase>
  </testsuite>
  <testsuite name="5.echo" tests="1" failures="1" errors="0" skipped="0" time="0.000">
    <testcase classname="5.echo" name="submission" time="0.000"><failure message="Missing: no source file was handed in">Missing: no source file was handed in</failure></testcase>
  </testsuite>
  <testsuite name="6.sum" tests="8" failures="3" errors="0" skipped="5" time="0.095">
    <testcase classname="6.sum" name="sample/1" time="0.095"><failure message="the program used more than 0.05 s of CPU time">sample/1: time limit
    The program used more than 0.05 s of CPU time.
    Input:
      | 1 2
    To reproduce: judge test sum.c --problem sum --case sample/1</failure></testcase>
    <testcase classname="6.sum" name="sample/2" time="0.000"><skipped message="skipped after 1 time-out with nothing accepted">skipped after 1 time-out with nothing accepted</skipped></testcase>
    <testcase classname="6.sum" name="secret/1" time="0.000"><skipped message="skipped after 1 time-out with nothing accepted">skipped after 1 time-out with nothing accepted</skipped></testcase>
    <testcase classname="6.sum" name="call/1" time="0.000"><skipped message="skipped after 1 time-out with nothing accepted">skipped after 1 time-out with nothing accepted</skipped></testcase>
    <testcase classname="6.sum" name="header" time="0.000"><failure message="the header lacks Id">the header lacks Id</failure></testcase>
    <testcase classname="6.sum" name="shape" time="0.000"><skipped message="skipped, since it does not apply to C">skipped, since it does not apply to C</skipped></testcase>
    <testcase classname="6.sum" name="style" time="0.000"><skipped message="skipped, since no linter is installed (tried no-such-linter)">skipped, since no linter is installed (tried no-such-linter)</skipped></testcase>
    <testcase classname="6.sum" name="design" time="0.000"><failure message="marked by a person">marked by a person</failure></testcase>
  </testsuite>
  <testsuite name="6.echo" tests="1" failures="1" errors="0" skipped="0" time="0.000">
    <testcase classname="6.echo" name="submission" time="0.000"><failure message="Missing: no source file was handed in">Missing: no source file was handed in</failure></testcase>
  </testsuite>
  <testsuite name="7.sum" tests="5" failures="1" errors="1" skipped="0" time="0.472">
    <testcase classname="7.sum" name="submission" time="0.000"><error message="Not graded yet, and not a zero: design has not been marked yet">Not graded yet, and not a zero: design has not been marked yet</error></testcase>
    <testcase classname="7.sum" name="sample/1" time="0.129"/>
    <testcase classname="7.sum" name="sample/2" time="0.119"/>
    <testcase classname="7.sum" name="secret/1" time="0.102"/>
    <testcase classname="7.sum" name="call/1" time="0.122"><failure message="runtime error">runtime error</failure></testcase>
  </testsuite>
  <testsuite name="7.echo" tests="1" failures="1" errors="0" skipped="0" time="0.000">
    <testcase classname="7.echo" name="submission" time="0.000"><failure message="Missing: no source file was handed in">Missing: no source file was handed in</failure></testcase>
  </testsuite>
  <testsuite name="8.sum" tests="1" failures="1" errors="0" skipped="0" time="0.000">
    <testcase classname="8.sum" name="submission" time="0.000"><failure message="Missing: no source file was handed in">Missing: no source file was handed in</failure></testcase>
  </testsuite>
  <testsuite name="8.echo" tests="1" failures="0" errors="1" skipped="0" time="0.000">
    <testcase classname="8.echo" name="submission" time="0.000"><error message="Not graded yet, and not a zero: the checker check.py reports a fault of its own or of the case: expected ['HIDDEN']">Not graded yet, and not a zero: the checker check.py reports a fault of its own or of the case: expected ['HIDDEN']</error></testcase>
  </testsuite>
  <testsuite name="9.sum" tests="8" failures="5" errors="0" skipped="3" time="0.304">
    <testcase classname="9.sum" name="sample/1" time="0.137"><failure message="the program prints the same output whatever the input: `7`">sample/1: wrong answer
    The program prints the same output whatever the input: `7`.
    The same goes for sample/2.
    Input:
      | 1 2
    Diff (- expected, + actual):
        1 - 3
        1 + 7
    To reproduce: judge test sum.py --problem sum --case sample/1</failure></testcase>
    <testcase classname="9.sum" name="sample/2" time="0.092"><failure message="the program prints the same output whatever the input: `7`">the program prints the same output whatever the input: `7`</failure></testcase>
    <testcase classname="9.sum" name="secret/1" time="0.000"><skipped message="skipped, since it needs sample to pass first">skipped, since it needs sample to pass first</skipped></testcase>
    <testcase classname="9.sum" name="call/1" time="0.075"><failure message="runtime error">runtime error</failure></testcase>
    <testcase classname="9.sum" name="header" time="0.000"><failure message="the header lacks Id">the header lacks Id</failure></testcase>
    <testcase classname="9.sum" name="shape" time="0.000"><skipped message="skipped, since it needs sample to pass first">skipped, since it needs sample to pass first</skipped></testcase>
    <testcase classname="9.sum" name="style" time="0.000"><skipped message="skipped, since no linter is installed (tried no-such-linter)">skipped, since no linter is installed (tried no-such-linter)</skipped></testcase>
    <testcase classname="9.sum" name="design" time="0.000"><failure message="marked by a person">marked by a person</failure></testcase>
  </testsuite>
  <testsuite name="9.echo" tests="1" failures="1" errors="0" skipped="0" time="0.000">
    <testcase classname="9.echo" name="submission" time="0.000"><failure message="Missing: no source file was handed in">Missing: no source file was handed in</failure></testcase>
  </testsuite>
</testsuites>
