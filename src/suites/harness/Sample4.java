package judgeharness;

import org.junit.Assert;
import org.junit.Test;

/** It is run once, to see which of JUnit 4's classes a start loads. */
public final class Sample4 {
    @Test
    public void passes() {}

    @Test
    public void fails() {
        Assert.assertEquals(1, 2);
    }
}
