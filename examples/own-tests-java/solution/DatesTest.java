import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class DatesTest {
    @Test
    void theYearEndsWithALongMonth() {
        assertEquals(31, Dates.daysIn(12, 2023));
    }

    @Test
    void novemberIsShort() {
        assertEquals(30, Dates.daysIn(11, 2023));
    }

    @Test
    void mostCenturiesDoNotLeap() {
        assertEquals(28, Dates.daysIn(2, 1900));
    }
}
