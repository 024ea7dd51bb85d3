package judgeharness;

import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** It is run once, to see which of JUnit 5's classes a start loads. */
final class Sample5 {
    @BeforeEach
    void prepares() {}

    @Test
    void passes() {
        Assertions.assertThrows(NumberFormatException.class, () -> Integer.parseInt("x"));
    }

    @Test
    void fails() {
        Assertions.assertEquals(1, 2);
    }
}
