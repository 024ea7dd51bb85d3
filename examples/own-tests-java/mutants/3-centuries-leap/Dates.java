public class Dates {
    public static int daysIn(int month, int year) {
        if (month < 1 || month > 12) {
            throw new IllegalArgumentException("no such month");
        }
        if (month == 2) {
            boolean isLeap = year % 4 == 0;
            return isLeap ? 29 : 28;
        }
        return month == 4 || month == 6 || month == 9 || month == 11 ? 30 : 31;
    }
}
