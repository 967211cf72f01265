# make install PREFIX=... DESTDIR=...        make package: build/dmnn_VERSION_ARCHITECTURE.deb
.PHONY: install package
PREFIX ?= /usr/local
PACKAGES_package := dpkg-dev

# The public API: these headers, and all that they include.
PUBLIC_HEADERS := $(call require,model/dmnn.h sim/rtl.h sim/monitor.h sim/engines/pool.h sim/engines/systemc_client.h \
    sim/verify/check.h sim/systemc/*.h)
INSTALL_HEADERS = $(filter-out model/dmnn.h,$(filter %.h,$(shell $(CXX) $(CXX_LANGUAGE) -MM -x c++ - \
    $(PUBLIC_HEADERS:%=-include %) </dev/null)))
# What dmnn_get_share_path may be asked for: the data files, and the sources that dmnn compiles or exports.
INSTALL_SHARE := $(filter-out %.c %.h %.cpp sim/install/% sim/python/%,$(shell find rtl sim waves weights -type f)) \
    $(shell find sim/export/template -type f) build/include/registers.h \
    $(call require,sim/verilator/shim.* sim/axi/pins.h sim/driver/driver.* sim/driver/serial_link.* model/stages.*)

# The shared library exports the symbols that the public headers declare. Raise the number in SONAME when a release
# changes a public struct or signature.
SONAME := libdmnn.so.1
all: build/lib/libdmnn.so
build/lib/libdmnn.so: build/lib/$(SONAME)
	@ln -sf $(SONAME) $@
build/lib/$(SONAME): $(LIBRARY) build/exports.map | build/share/dmnn
	@mkdir -p $(@D) && echo "  ld  $@" && $(CC) $(LDFLAGS) -shared -Wl,-soname,$(SONAME),-z,defs,--version-script,build/exports.map \
	    -Wl,--whole-archive $< -Wl,--no-whole-archive $(LIBS) -o $@
build/exports.map: sim/install/generate_exports.sh $(LIBRARY) $(PUBLIC_HEADERS) sim/install/install.mk
	@$< $(LIBRARY) model/dmnn.h $(INSTALL_HEADERS) >$@

# $(call install_tree,FILES,DIRECTORY): keeps the files' paths, and whether they are executable.
install_tree = mkdir -p $(2) && tar -c --mode=u+w,go=u-w --transform 's|^build/include/|$(3)|' $(sort $(1)) | \
    tar -x -m --no-same-owner -C $(2)

# The last step replaces this member of libdmnn.a.
install: $(call require,sim/os/install_prefix.c)
install: export DESTINATION = $(DESTDIR)$(PREFIX)
install: export INSTALLED_SHARE = $(PREFIX)/share/dmnn
install: all build/dmnn.1
	@case $$INSTALLED_SHARE in /*) ;; *) echo "PREFIX must be an absolute path" >&2; exit 2 ;; esac
	@install -D -t "$$DESTINATION/bin" $(DMNN)
	@install -D -t "$$DESTINATION/libexec/dmnn" $(SYSTEMC_SERVER)
	@install -D -m 644 -t "$$DESTINATION/lib" $(LIBRARY) build/lib/$(SONAME)
	@ln -sf $(SONAME) "$$DESTINATION/lib/libdmnn.so"
	@install -D -m 644 -t "$$DESTINATION/lib/$(PYTHON_NAME)/dist-packages/dmnn" $(PYTHON_SOURCES)
	@install -D -m 644 -t "$$DESTINATION/lib/pkgconfig" sim/install/*.pc
	@install -D -m 644 -t "$$DESTINATION/include/dmnn" model/dmnn.h
	@install -D -m 644 -t "$$DESTINATION/share/man/man1" build/dmnn.1
	@umask 022 && $(call install_tree,$(INSTALL_HEADERS),"$$DESTINATION/include/dmnn")
	@umask 022 && $(call install_tree,$(INSTALL_SHARE),"$$DESTINATION/share/dmnn",include/)
	@umask 022 && $(call install_tree,README.md $(shell find docs -type f),"$$DESTINATION/share/doc/dmnn")
	@printf 'const char dmnn_installed_share[] = {%s0};' "$$(printf %s "$$INSTALLED_SHARE" | od -An -v -td1 | sed 's/[0-9]\b/&,/g')" | \
	    $(CC) -x c -c - -o "$$DESTINATION/lib/install_prefix.o" && cd "$$DESTINATION/lib" && $(AR) rs libdmnn.a install_prefix.o && rm install_prefix.o
	@echo "installed in $$DESTINATION"

build/dmnn.1: sim/install/generate_manpage.sh $(DMNN)
	@$^ >$@

package: all build/dmnn.1
	@rm -rf build/debian && MAKEFLAGS= $(MAKE) install DESTDIR=build/debian/dmnn PREFIX=/usr >/dev/null
	@sim/install/build_deb.sh
