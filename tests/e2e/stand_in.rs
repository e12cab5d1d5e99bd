//! Makes `Simulator::host_program` work in these tests. It runs this program, whose `main` is
//! libtest's, so the question is asked before `main`.

extern "C" fn run_if_asked() {
    kea_sim::run_stand_in_if_asked();
}

#[used]
#[cfg_attr(target_vendor = "apple", unsafe(link_section = "__DATA,__mod_init_func"))]
#[cfg_attr(not(target_vendor = "apple"), unsafe(link_section = ".init_array"))]
static BEFORE_MAIN: extern "C" fn() = run_if_asked;
