from processes import python

LOADED = "print(*sorted({'numpy', 'torch', 'jax', 'triton', 'cupy', 'ml_dtypes'} & set(sys.modules)))"


def test_the_package_and_its_plugin_import_no_array_library():
    assert python("-c", f"import sys, ulpgate, ulpgate.pytest_plugin; {LOADED}").stdout == "\n"


def test_measuring_imports_only_numpy():
    assert python("-c", f"import sys, ulpgate; ulpgate.measure(abs, 'x', 'f16', at=1); {LOADED}").stdout == "numpy\n"
