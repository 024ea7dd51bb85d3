// Calls formingMagicSquare(s), with s an int[][] or a List<List<Integer>>, in whichever class has it.
import java.io.File;
import java.lang.reflect.*;
import java.nio.file.*;
import java.util.*;
import java.util.stream.*;

class JudgeDriver {
    public static void main(String[] args) throws Throwable {
        java.util.Scanner input = new java.util.Scanner(System.in);
        int[][] array = new int[3][3];
        List<List<Integer>> lists = new ArrayList<>();
        for (int[] row : array) {
            Arrays.setAll(row, column -> input.nextInt());
            lists.add(Arrays.stream(row).boxed().collect(Collectors.toCollection(ArrayList::new)));
        }
        Method method = find("{{function}}");
        method.setAccessible(true);
        Object owner = null;
        if (!Modifier.isStatic(method.getModifiers())) {
            Constructor<?> constructor = method.getDeclaringClass().getDeclaredConstructor();
            constructor.setAccessible(true);
            owner = constructor.newInstance();
        }
        try {
            Object grid = method.getParameterTypes()[0].isArray() ? array : lists;
            Object cost = method.invoke(owner, grid);
            // A function that returns nothing has printed its answer.
            if (cost != null) {
                Files.write(Paths.get(System.getenv("JUDGE_RESULT")), (cost + "\n").getBytes());
            }
        } catch (InvocationTargetException thrown) {
            throw thrown.getCause();
        }
    }

    static Method find(String name) throws Exception {
        Path root = Paths.get(System.getProperty("java.class.path").split(File.pathSeparator)[0]);
        for (Path file : Files.walk(root).sorted().collect(Collectors.toList())) {
            String path = root.relativize(file).toString().replace(File.separatorChar, '.');
            if (!path.endsWith(".class")) continue;
            String type = path.substring(0, path.length() - ".class".length());
            for (Method method : Class.forName(type, false, JudgeDriver.class.getClassLoader()).getDeclaredMethods()) {
                if (method.getName().equals(name) && method.getParameterCount() == 1) return method;
            }
        }
        throw new NoSuchMethodException(name);
    }
}
