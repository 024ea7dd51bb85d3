// Calls formingMagicSquare(s), wherever it is, with s in the form that it declares.
package judgedriver

import java.io.File
import java.lang.reflect.*
import java.lang.reflect.Array as Arrays

private val cells = System.`in`.bufferedReader().readText().trim().split(Regex("\\s+")).iterator()

private fun itemOf(type: Type): Type? = when (type) {
    is Class<*> -> type.componentType
    is GenericArrayType -> type.genericComponentType
    is ParameterizedType -> type.actualTypeArguments[0].let { if (it is WildcardType) it.upperBounds[0] else it }
    else -> null
}

private fun classOf(type: Type): Class<*> = when (type) {
    is ParameterizedType -> classOf(type.rawType)
    is GenericArrayType -> Arrays.newInstance(classOf(type.genericComponentType), 0).javaClass
    else -> type as Class<*>
}

// Reads a value of the given type that holds this many of the grid's cells.
private fun read(type: Type, count: Int): Any {
    val item = itemOf(type)
    if (item == null) {
        val cell = cells.next()
        if (classOf(type).simpleName.equals("long", ignoreCase = true)) return cell.toLong()
        return cell.toInt()
    }
    val length = if (itemOf(item) == null) count else 3
    val items = MutableList(length) { read(item, count / length) }
    if (!classOf(type).isArray) return items
    val array = Arrays.newInstance(classOf(item), length)
    items.forEachIndexed { at, value -> Arrays.set(array, at, value) }
    return array
}

private fun find(name: String): Method {
    val root = File(System.getProperty("java.class.path").split(File.pathSeparator)[0])
    val files = root.walk().filter { it.extension == "class" }.sorted()
    val names = files.map { it.relativeTo(root).path.removeSuffix(".class").replace(File.separatorChar, '.') }
    val methods = names.flatMap { Class.forName(it, false, ClassLoader.getSystemClassLoader()).declaredMethods.asSequence() }
    return methods.first { it.name == name && it.parameterCount == 1 }
}

fun main() {
    val method = find("{{function}}").apply { isAccessible = true }
    val owner = if (Modifier.isStatic(method.modifiers)) null
        else method.declaringClass.getDeclaredConstructor().apply { isAccessible = true }.newInstance()
    val cost = try {
        method.invoke(owner, read(method.genericParameterTypes[0], 9))
    } catch (thrown: InvocationTargetException) {
        throw thrown.targetException
    }
    // A function that returns nothing has printed its answer.
    if (cost != null) File(System.getenv("JUDGE_RESULT")).writeText("$cost\n")
}
