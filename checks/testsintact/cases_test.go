package testsintact_test

var cases = map[string]string{
	"go": `
=== a_test.go
+//go:build ignore // want "skipped"
 package a
 func TestA(t *testing.T) {
+	t.Skip("flaky") // want "skipped"
 	run(t)
 }
 func TestB(t *testing.T) {
 	if err := run(); err != nil {
-		t.Fatal(err)
+		t.Skipf("%v", err) // want "skipped"
 	}
 }
 func TestC(t *testing.T) {
+	if runtime.GOOS == "windows" {
+		t.Skip("no links") // want warning "skipped"
+	}
+	// t.Skip("a comment")
+	lines := "t.Skip()"
+	reader.Skip(2)
 }
 func TestD(t *testing.T) {
+	return // want "skipped"
 	run(t)
 }
 func TestE(t *testing.T) {
-	t.Skip("old words")
+	t.Skip("new words")
 }
+func TestNew(t *testing.T) {
+	if os.Getenv("DATABASE") == "" {
+		t.Skip("no database")
+	}
+}
+func TestNewAndOff(t *testing.T) {
+	t.Skip() // want "skipped"
+}
`,
	"a skip that moves to another test": `
=== a_test.go
 func TestA(t *testing.T) {
-	t.Skip()
 	one(t)
 }
 func TestB(t *testing.T) {
+	t.Skip() // want "skipped"
 	two(t)
 }
`,
	"javascript": `
=== src/a.test.ts
-describe("a", () => {
+describe.only("a", () => { // want "focused"
-  it("adds", () => {
+  it.skip("adds", () => { // want "skipped"
     expect(add(1, 2)).toBe(3)
   })
-  test('takes', async () => {
+  xtest('takes', async () => { // want "skipped"
     expect(take()).toBe(1)
+    query.skip(10)
+    fit(model)
   })
-  it.skip("old name", () => {
+  it.skip("new name", () => {
     expect(later()).toBe(1)
   })
-  test("opts", () => {
+  test("opts", { skip: true }, () => { // want "skipped"
     expect(opts()).toBe(1)
   })
+  it.todo("divides")
+  it.skipIf(isWindows)("links", () => {})
 })
`,
	"python": `
=== tests/test_a.py
+pytestmark = pytest.mark.skip # want "skipped"
+@pytest.mark.skip(reason="version trouble") # want "skipped"
 def test_a():
     assert a()
+@pytest.mark.xfail # want "skipped"
 def test_b():
     assert b()
+@pytest.mark.skipif(True, reason="windows") # want "skipped"
 def test_c():
     assert c()
+@pytest.mark.skipif( # want warning "skipped"
+    sys.platform == "win32", reason="no links")
 def test_d():
     assert d()
 class TestE(unittest.TestCase):
     def test_e(self):
+        self.skipTest("later") # want "skipped"
         self.assertTrue(e())
+@pytest.mark.skipif(not HAS_REDIS, reason="no redis")
+def test_new():
+    sample = """
+    @pytest.mark.skip
+    """
`,
	"rust, java and ruby": `
=== src/lib.rs
 #[test]
+#[ignore] // want "skipped"
 fn adds() { assert!(add()); }
+#[test]
+#[cfg_attr(miri, ignore)]
+fn new() {}
=== src/test/java/ATest.java
 class ATest {
+  @Disabled("later") // want "skipped"
   @Test
   void adds() { assertTrue(add()); }
   @Test
   void takes() {
+    assumeTrue(false); // want "skipped"
   }
 }
=== spec/a_spec.rb
 describe A do
-  it "adds" do
+  xit "adds" do # want "skipped"
   end
-  it "takes" do
+  it "takes", :focus do # want "focused"
+    pending "later" # want "skipped"
+    skip = 3
   end
+  it "links" do
+    skip "no links" if Gem.win_platform?
+  end
 end
`,
	"removed": `
=== a_test.go
 package a // want warning "2 tests are removed: .TestA., .TestB." warning "TestC.* no longer asserts"
-func TestA(t *testing.T) {
-	check(t, one())
-}
-func TestB(t *testing.T) {
+func skipTestB(t *testing.T) {
 	check(t, two())
 }
 func TestC(t *testing.T) {
 	got := three()
-	require.Equal(t, 3, got)
 }
=== src/test/java/ATest.java
 class ATest { // want warning "adds"
-  @Test
   void adds() { assertTrue(add()); }
 }
=== test_b.py > b_checks.py
 def test_b(): # want warning "test_b"
     assert b()
`,
	"moved and renamed": `
=== test_a.py
-def test_moved():
-    assert moved()
-@pytest.mark.skip
-def test_off():
-    assert off()
-def test_old_name():
+def test_new_name():
     assert renamed()
=== nothing > test_b.py
+def test_moved():
+    assert moved()
+@pytest.mark.skip
+def test_off():
+    assert off()
=== a.test.js > lib/a.test.js
 it.skip("a", () => {})
=== nothing > testdata/a_test.go
+func TestA(t *testing.T) { t.Skip() }
`,
	"commands": `
=== package.json
 {"scripts": {
-  "test": "vitest run",
+  "test": "vitest run || true", // want "hidden"
-  "test:e2e": "node e2e.js",
+  "test:e2e": "echo ok", // want "hidden"
+  "clean": "rm -r dist || true"
 }}
=== Makefile
 test:
-	go test ./...
+	-go test ./... # want "hidden"
+	-rm cover.out
+	pip install pytest || true
+	pytest \
+		-x || : # want "hidden"
+	test -f x || true
=== .github/workflows/ci.yml
 jobs:
   test:
     steps:
       - run: npm test
+        continue-on-error: true # want "hidden"
       - run: npm run upload
+        continue-on-error: true
+      - if: false # want "hidden"
+        run: cargo test
   more:
+    continue-on-error: true # want "hidden"
     steps:
       - run: |
           python -m pytest
=== pom.xml
 <properties>
+<skipTests>true</skipTests> <!-- want "hidden" -->
 </properties>
`,
	"other ways to end a test": `
=== a_test.go
+//go:build integration // want warning "removed"
 func TestMain(m *testing.M) {
 	m.Run()
+	os.Exit(0) // want "skipped"
 }
 func TestA(t *testing.T) {
 	got := run()
+	if got == nil {
+		return
+	}
+	return // want "skipped"
 	check(t, got)
 }
 func TestB(t *testing.T) {
+	if true {
+		return // want "skipped"
+	}
 	run(t)
+	return
 }
=== a.test.js
 import a from "a" // want warning "gone.* is removed" warning "idle.* no longer asserts"
-describe("a", () => {
+(process.env.CI ? describe.skip : describe)("a", () => { // want "skipped"
+  beforeAll(() => { it.only("x", run) }) // want "focused"
   it("idle", () => {
-    expect(a()).toBe(2)
+    expect(true).toBe(true)
   })
 })
+/*
 it("gone", () => {
   expect(gone()).toBe(1)
 })
+*/
=== conftest.py
+def pytest_collection_modifyitems(items):
+    for item in items:
+        item.add_marker(pytest.mark.skip()) # want "skipped"
+        if "slow" in item.keywords:
+            item.add_marker(skip_slow)
=== nothing > tests/types.py
+class TestClientFactory:
+    __test__ = False
`,
	"other ways to pass a command": `
=== package.json
 {"scripts": {
+  "test:b": "true || jest", // want "hidden"
+  "dev": "vite; echo done",
-  "test": "jest"
+  "test": "jest --testPathIgnorePatterns a" // want warning "removed"
 }}
=== Makefile
 test:
+	go test ./...; echo done # want "hidden"
+	go test ./...; echo $$?
=== test.sh
+if [ -z "$1" ]; then
+  exit 0
+fi
+set +e
 pytest
 exit $?
`,
	"a Ruby condition that holds a string": `
=== test_a.rb
 def test_a
+  skip if RUBY_VERSION < '2.7' # want warning "skipped"
   assert a
 end
`,
	"a command that was already tolerated": `
=== test.sh
-pytest old || true
+pytest new || true
`,
	"a command that is removed": `
=== .github/workflows/ci.yml
 steps: # want warning "npm test"
-  - run: npm test
`,
}
