/**
 * Translates a method's dex instructions to the JVM's, one for one and in order.
 *
 * <p>dex2jar reads the dex, but its own translation is made for decompilers and changes what code
 * does. It drops the handlers around array accesses, moves an array's creation into the loop that
 * uses it, and turns a constructor that R8 has inlined into the making of the wrong class.
 */
package kea.convert.code;
