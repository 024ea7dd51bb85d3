import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IntStackTest {
    private final IntStack stack = new IntStack();

    @Test
    @DisplayName("An empty stack refuses to pop")
    void empty() {
        assertThrows(IllegalStateException.class, stack::pop);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 5, 100})
    void lastInFirstOut(int count) {
        for (int item = 1; item <= count; item++) {
            stack.push(item);
        }
        for (int item = count; item >= 1; item--) {
            assertEquals(item, stack.pop());
        }
    }
}
