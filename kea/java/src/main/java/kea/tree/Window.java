package kea.tree;

/** A window and its widgets. */
public final class Window {
  /** What a window is to kea's engine. */
  public enum Kind {
    APP,
    FOREIGN,
    PERMISSION
  }

  public final Kind kind;
  public final String packageName;
  public final Widget root;

  public Window(Kind kind, String packageName, Widget root) {
    this.kind = kind;
    this.packageName = packageName;
    this.root = root;
  }
}
