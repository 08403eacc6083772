use crate::lang::tests::Fixture;

const ROOT: &str = r"
from django.contrib import admin
from django.urls import include, path, re_path
from other import path as miss
from shop import views
prefix = ''
if views.ROOT:
    prefix = views.ROOT
extra = [path('extra/', views.index)]
unused = [path('unused/', views.index)]
urlpatterns = [
    path('admin/', admin.site.urls),
    path(f'{prefix}shop/', include('shop.urls', namespace='store')),
    path('in/', include([path('line/<int:id>/', views.pay), path('', include((extra, 'more')))])),
    miss('miss/', views.index),
]
urlpatterns += [re_path(r'^year/(?P<year>\d{4})/$', views.index)]
";
const URLS: &str = "
from django.contrib.auth.decorators import login_required
from django.urls import path
from . import views
app_name = 'shop'
urlpatterns = [
    path('', views.index, name='index'),
    path('cart/', login_required(views.Cart.as_view()), name='cart'),
    path('edit/', views.edit_view),
]
";
const VIEWS: &str = "
from django.shortcuts import redirect
from django.views import View, generic
from django.views.decorators.http import require_POST
def index(request):
    return redirect('shop:cart') # <get>
@require_POST
def pay(request): ...
class Shown(View):
    def get(self): ...
class Cart(Shown):
    def post(self): ...
class EditView(generic.UpdateView):
    def form_valid(self): ...
edit_view = EditView.as_view()
";

fn shop() -> Fixture {
    let test = "from django.urls import reverse\nclass T:\n    def setUp(self):\n        \
                self.url = reverse('store:cart') # <post>\n    def test_a(self):\n        self.client.post(self.url)\n        \
                self.client.get(reverse('shop:cart') + '?a') # <get>\n        reverse('cart')\n        [].reverse('shop:cart')\n";
    let page = "{% url 'shop:cart' %} <!-- <get> <post> -->\n<a href=\"{% url 'shop:cart' 1 %}\"> <!-- <get> -->\n\
                {% comment %}{% url 'shop:cart' %}{% endcomment %}\n";
    Fixture::new(&[
        ("project/urls.py", ROOT),
        ("shop/__init__.py", ""),
        ("shop/urls.py", URLS),
        ("shop/views.py", VIEWS),
        ("shop/tests/test_cart.py", test),
        ("shop/templates/cart.html", page),
    ])
}

#[test]
fn patterns_are_included_in_every_form_and_classes_give_their_methods() {
    let expected = [
        "ANY /in/extra/ -> index",
        "ANY /{…}/unused/ -> index",
        "POST /in/line/{id}/ -> pay",
        "ANY /year/{year}/ -> index",
        "ANY /shop/ -> index",
        "GET /shop/cart/ -> Shown.get",
        "POST /shop/cart/ -> Cart.post",
        "GET /shop/edit/ -> EditView",
        "POST /shop/edit/ -> EditView.form_valid, EditView",
    ];
    assert_eq!(shop().routes(), expected);
}

#[test]
fn a_name_needs_its_namespace_and_leads_to_the_method_that_is_requested() {
    shop().check_wires("GET /shop/cart/", "get");
    shop().check_wires("POST /shop/cart/", "post");
}

#[test]
fn a_list_that_is_assigned_again_is_another_unless_that_depends_on_a_condition() {
    let urls = "
from django.urls import include, path, reverse
def view(): ...
urlpatterns = [path('a/', view, name='a')]
urlpatterns = [path('in/', include((urlpatterns, 'shop')))]
urlpatterns += [path('b/', view, name='b'), path('b/<page>/', view, name='b')]
if PREFIX:
    urlpatterns = [path(PREFIX, include(urlpatterns))]
reverse('shop:a') # <a>
reverse('b') # <b>
reverse('shop:b')
reverse('b', args=[2]) # <paged>
reverse('b', kwargs={'page': 2}) # <paged>
reverse('b', kwargs=given) # <b?> <paged?>
";
    let page = "{% url 'b' as first %} <!-- <b> -->\n{% url 'b' page.next %} <!-- <paged> -->\n";
    let fixture = Fixture::new(&[("urls.py", urls), ("templates/a.html", page)]);
    assert_eq!(fixture.routes(), ["ANY /in/a/ -> view", "ANY /b/ -> view", "ANY /b/{page}/ -> view"]);
    fixture.check_wires("ANY /in/a/", "a");
    fixture.check_wires("ANY /b/", "b");
    fixture.check_wires("ANY /b/{page}/", "paged");
}

#[test]
fn a_router_makes_the_routes_of_a_viewset_and_its_actions() {
    let views = "
from rest_framework import generics, mixins, viewsets
from rest_framework.decorators import action
class BookViewSet(mixins.CreateModelMixin, viewsets.ReadOnlyModelViewSet):
    queryset = Book.objects.all()
    lookup_field = 'isbn'
    def perform_create(self): ...
    def list(self): ...
    @action(detail=True, methods=['post'], url_path='lend-out')
    def lend_out(self): ...
    @lend_out.mapping.delete
    def take_back(self): ...
class TagView(generics.RetrieveDestroyAPIView):
    def destroy(self): ...
";
    let urls = "
from django.urls import include, path, reverse
from rest_framework.routers import DefaultRouter
import plugins, views
router = DefaultRouter()
router.register(r'books', views.BookViewSet)
plugins.router.register('miss', views.BookViewSet)
urlpatterns = [
    path('api/', include(router.urls)),
    path('tag/', views.TagView.as_view()),
    path('back/', views.BookViewSet.as_view({'put': 'take_back'})),
]
reverse('book-lend-out') # <a>
";
    let fixture = Fixture::new(&[("urls.py", urls), ("views.py", views)]);
    let expected = [
        "GET /api/books/ -> BookViewSet.queryset?, BookViewSet.list",
        "POST /api/books/ -> BookViewSet.perform_create, BookViewSet",
        "GET /api/books/{isbn}/ -> BookViewSet.queryset, BookViewSet",
        "POST /api/books/{isbn}/lend-out/ -> BookViewSet.lend_out",
        "DELETE /api/books/{isbn}/lend-out/ -> BookViewSet.take_back",
        "GET /tag/ -> TagView",
        "DELETE /tag/ -> TagView.destroy, TagView",
        "PUT /back/ -> BookViewSet.take_back",
    ];
    assert_eq!(fixture.routes(), expected);
    fixture.check_wires("POST /api/books/{isbn}/lend-out/", "a");
}

#[test]
fn sending_a_signal_calls_its_receivers() {
    let receivers = "from django.dispatch import receiver\nfrom events import receiver as other\n\
                     from signals import paid, sent\n@receiver(paid)\n@other(sent)\ndef thank(): ...\ndef log(): ...\n";
    let signals = "from django.dispatch import Signal\npaid = Signal()\nsent = Signal()\n";
    let shop = "import django, receivers, signals\nsignals.sent.connect(receivers.log)\n\
                signals.paid.send(None) # <thank>\nsignals.sent.send_robust(None) # <log>\n";
    let fixture = Fixture::new(&[("receivers.py", receivers), ("signals.py", signals), ("shop.py", shop)]);
    fixture.check_wires("thank", "thank");
    fixture.check_wires("log", "log");
}

#[test]
fn a_command_is_called_by_the_name_of_its_file() {
    let command =
        "from shop.base import OwnCommand\nclass Command(OwnCommand):\n    def handle(self, **options): ...\n";
    let caller = "from django.core import management\nmanagement.call_command('prune') # <a>\n\
                  management.call_command('migrate')\nrunner.call_command('prune')\n";
    Fixture::new(&[("shop/management/commands/prune.py", command), ("jobs.py", caller)])
        .check_wires("Command.handle", "a");
}

#[test]
fn a_generic_view_renders_the_template_of_its_model() {
    let views = "
from django.views import generic
from django.views.generic import DeleteView, ListView
import other
from shop import models
from shop.models import Book
class OfBooks:
    model = Book
class All(ListView): # <list>
    model = Book
class One(generic.DetailView): # <detail>
    queryset = models.Book.objects.all()
class New(OfBooks, generic.CreateView): ... # <form>
class Drop(OfBooks, DeleteView): ... # <confirm_delete>
class Edit(OfBooks, generic.UpdateView): # <edit>
    template_name_suffix = '_edit'
class Recent(ListView): # <list?>
    def get_queryset(self): return Book.objects.all()
class Named(OfBooks, ListView):
    template_name = 'shop/named.html'
class Foreign(OfBooks, other.ListView): ...
";
    let sorts = ["list", "detail", "form", "confirm_delete", "edit"];
    let paths = sorts.map(|sort| format!("shop/templates/shop/book_{sort}.html"));
    let mut files = vec![
        ("shop/__init__.py", ""),
        ("shop/models.py", "class Book: ...\n"),
        ("shop/templates/bill/book_list.html", "{{ a }}"),
        ("pages/views.py", views),
    ];
    files.extend(paths.iter().map(|path| (path.as_str(), "{{ a }}")));
    let fixture = Fixture::new(&files);
    paths.iter().zip(sorts).for_each(|(path, sort)| fixture.check_wires(&format!("{path}:1"), sort));
    fixture.check_wires("bill/book_list.html", "none");
}
