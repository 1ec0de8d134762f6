package dev.howdah.hooks.hadoop;

import java.lang.reflect.Field;

/** Finds the private fields of the application master. */
final class Fields {
  private Fields() {}

  static Field named(Class<?> owner, String name) throws NoSuchFieldException {
    Field field = owner.getDeclaredField(name);
    field.setAccessible(true);
    return field;
  }
}
